// `pmusim exec`: runs an unmodified program, and all that it starts, on a simulated machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/run/image_request.h"

namespace pmusim::exec {

struct ExecRequest {
  std::vector<std::string> command;
  std::string cpu;
  std::string cpus = "1";  // a number, or core types with commas between them
  ImageRequest image;
  std::uint64_t seed = 0;
  std::optional<std::string> trace;
  std::optional<std::string> html;
  std::vector<std::string> replay_command;  // all of pmusim's own command line
};

// Returns the exit status, and tells of any failure on standard error. Throws InputError and
// BuildError if the machine cannot be made.
int run_program(const ExecRequest& request);

}  // namespace pmusim::exec
