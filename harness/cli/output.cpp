#include "harness/cli/output.h"

#include <cstdio>

#include "harness/cli/colour.h"
#include "harness/support/descriptor.h"

namespace pmusim::cli {

int exit_code(Status status, bool is_bisecting) {
  constexpr int kSkipCommit = 125;
  constexpr int kAbortBisection = 128;
  switch (status) {
    case Status::passed:
      return 0;
    case Status::failed:
      return 1;
    case Status::no_kernel:
      return kSkipCommit;
    case Status::inconclusive:
      return is_bisecting ? kSkipCommit : 3;
    case Status::bad_patch:
      return is_bisecting ? kSkipCommit : 2;
    default:
      return is_bisecting ? kAbortBisection : 2;
  }
}

void print_output(const std::string& text) {
  const std::string output = wants_colour() ? coloured(text) : text;
  if (std::fwrite(output.data(), 1, output.size(), stdout) != output.size() ||
      std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output: " + last_system_error());
  }
}

void print_errors(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace pmusim::cli
