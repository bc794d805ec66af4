#include "harness/cli/batch_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/exports/junit.h"
#include "harness/exports/ktap.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::cli {

exports::TestResult test_result(const std::string& name, const Answer& answer) {
  using Kind = exports::TestResult::Kind;
  const Kind kind = answer.is_skipped                 ? Kind::skip
                    : answer.status == Status::failed ? Kind::failure
                    : answer.status != Status::passed ? Kind::error
                    : answer.is_expected_failure      ? Kind::expected_failure
                                                      : Kind::pass;
  return {kind, name,
          kind == Kind::error && answer.summary.empty()
              ? std::string(split(answer.errors, '\n').front())
              : answer.summary,
          answer.report + answer.errors};
}

BatchOutput::BatchOutput(const Options& options, std::size_t files) : options_(options) {
  if (options_.has("ktap")) {
    print({.output = exports::ktap_plan(files)});
  }
}

void BatchOutput::add(const Origin& origin, const Answer& answer) {
  worst_ = std::max(worst_, answer.status);
  ++(answer.is_skipped ? skipped_ : answer.status == Status::passed ? passed_ : failed_);
  trace_ += answer.trace;
  if (!std::exchange(is_in_file_, !origin.is_last_of_file)) {
    suites_.push_back({origin.file});
  }
  suites_.back().results.push_back(test_result(origin.label, answer));

  // Every file of a batch meets the same build error.
  const bool is_repeated = std::exchange(last_errors_, answer.errors) == answer.errors;
  print({.output = !options_.has("ktap")    ? answer.output
                   : origin.is_last_of_file ? exports::ktap_test(suites_.size(), suites_.back())
                                            : "",
         .errors = is_repeated ? "" : answer.errors});
}

Status BatchOutput::finish() {
  if (options_.trace && !trace_.empty()) {
    write_file(*options_.trace, trace_);
  }
  if (const std::optional<std::string> path = options_.text("junit")) {
    write_file(*path, exports::junit_xml(suites_));
  }
  if (options_.command == "test" && !options_.json) {
    print({.output = fmt::format("{}{} passed, {} failed, {} skipped\n",
                                 options_.has("ktap") ? "# " : "", passed_, failed_, skipped_)});
  }
  return worst_;
}

}  // namespace pmusim::cli
