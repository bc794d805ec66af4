#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace pmusim::cli {

// In order of precedence: of several, the last decides the exit code.
enum class Status : std::uint8_t { passed, no_kernel, inconclusive, failed, bad_patch, bad_input };

int exit_code(Status status, bool is_bisecting);

// A worker may be killed at any moment, so it leaves the writing of files to its parent.
struct OutputFile {
  std::string path;
  std::string contents;
};

// What `test` did with a scenario's golden trace. A case has none, nor has `golden: false`.
enum class Golden : std::uint8_t { none, same, written, missing, partial, differs, not_compared };

// All that one scenario, or one simple command, has to say.
struct Answer {
  Status status = Status::passed;
  bool is_skipped = false;
  std::string output;
  std::string errors;
  std::string trace;
  bool is_expected_failure = false;
  std::string summary;  // in a line, why it is not a plain pass
  std::string report;   // with --ktap or --junit: what there is to tell beyond a plain pass
  std::vector<OutputFile> files;
  bool is_fixed = false;  // it passes, although it has `fails`
  Golden golden = Golden::none;
};

// Turns whatever `work` throws into an answer.
Answer guarded(const std::function<Answer()>& work);

// In colour on a terminal. Throws InputError if standard output does not take it.
void print(const Answer& answer);

}  // namespace pmusim::cli
