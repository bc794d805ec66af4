#include "harness/cli/answer.h"

namespace pmusim::cli {

Answer answer_for(const CaughtError& error) {
  return {.status = status_of(error), .errors = error.line()};
}

Answer guarded(const std::function<Answer()>& work) {
  Answer answer;
  const std::optional<CaughtError> error = error_from([&] { answer = work(); });
  return error ? answer_for(*error) : answer;
}

void print(const Answer& answer) {
  print_errors(answer.errors);
  print_output(answer.output);
}

}  // namespace pmusim::cli
