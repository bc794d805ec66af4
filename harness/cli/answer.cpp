#include "harness/cli/answer.h"

#include <fmt/format.h>

#include <cstdio>

#include "harness/cli/colour.h"
#include "harness/support/descriptor.h"
#include "harness/support/error.h"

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

Answer guarded(const std::function<Answer()>& work) {
  const auto refusal = [](Status status, const std::exception& error, bool has_place) {
    return Answer{.status = status,
                  .errors = fmt::format("{}{}\n", has_place ? "" : "pmusim: ", error.what())};
  };
  try {
    return work();
  } catch (const PatchError& error) {
    return refusal(Status::bad_patch, error, !error.place().file.empty());
  } catch (const InputError& error) {
    return refusal(Status::bad_input, error, !error.place().file.empty());
  } catch (const BuildError& error) {
    return refusal(Status::no_kernel, error, false);
  } catch (const std::exception& error) {
    return refusal(Status::bad_input, error, false);
  }
}

void print(const Answer& answer) {
  std::fwrite(answer.errors.data(), 1, answer.errors.size(), stderr);
  const std::string output = wants_colour() ? coloured(answer.output) : answer.output;
  if (std::fwrite(output.data(), 1, output.size(), stdout) != output.size() ||
      std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output: " + last_system_error());
  }
}

}  // namespace pmusim::cli
