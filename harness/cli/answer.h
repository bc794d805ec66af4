#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace pmusim::cli {

// In order of precedence: of several, the last decides the exit code.
enum class Status : std::uint8_t { passed, no_kernel, inconclusive, failed, bad_patch, bad_input };

int exit_code(Status status, bool is_bisecting);

// All that one scenario, or one simple command, has to say.
struct Answer {
  Status status = Status::passed;
  bool is_skipped = false;
  std::string output;
  std::string errors;
  std::string trace;
};

// Turns whatever `work` throws into an answer.
Answer guarded(const std::function<Answer()>& work);

// Throws InputError if standard output does not take it.
void print(const Answer& answer);

}  // namespace pmusim::cli
