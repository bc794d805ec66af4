#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pmusim::cli {

struct Options {
  std::string program;  // as it was typed
  std::string
      command;  // "run", "driver build", ...; empty if the help or the version was asked for
  std::vector<std::string> operands;
  std::string help;

  std::optional<std::string> kernel;
  std::vector<std::string> patches;
  std::vector<std::string> cflags;
  std::optional<std::string> trace;
  std::optional<std::string> cpu;
  std::optional<unsigned> case_number;  // from 1
  unsigned jobs = 1;
  bool json = false;
  bool bisect = false;
  bool update = false;
  bool tick_every_cycle = false;
};

// Throws InputError.
Options parse_options(const std::vector<std::string>& arguments);

}  // namespace pmusim::cli
