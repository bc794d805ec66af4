#include "harness/cli/batch_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/report/exports/junit.h"
#include "harness/report/exports/ktap.h"
#include "harness/report/prose.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

std::string word_for(const Answer& answer) {
  switch (answer.status) {
    case Status::passed:
      return "passed";
    case Status::failed:
      return "failed";
    case Status::inconclusive:
      return "inconclusive";
    case Status::no_kernel:
      return "not built";
    default:
      return "bad input";
  }
}

std::string word_for(Golden golden) {
  switch (golden) {
    case Golden::missing:
      return "with no golden";
    case Golden::differs:
      return "with a golden that differs";
    case Golden::partial:
    case Golden::not_compared:
      return "with a golden not fully compared";
    default:
      return "";
  }
}

}  // namespace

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
          : answer.is_fixed ? "fixed"
                            : answer.summary,
          (answer.is_fixed ? answer.summary + '\n' : "") + answer.report + answer.errors,
          kind == Kind::error ? word_for(answer) : ""};
}

BatchOutput::BatchOutput(const Options& options, std::size_t files) : options_(options) {
  if (options_.has("ktap")) {
    print_output(exports::ktap_plan(files));
  }
}

void BatchOutput::add(const Origin& origin, const Answer& answer) {
  worst_ = std::max(worst_, answer.status);
  ++counts_[answer.is_skipped ? "skipped" : word_for(answer)];
  if (answer.status == Status::passed) {
    ++counts_[word_for(answer.golden)];
    counts_["fixed"] += answer.is_fixed ? 1 : 0;
  }
  counts_["cases"] += origin.cases_left_out;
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

std::string BatchOutput::totals() {
  const auto those_met = [&](const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
      text += counts_[word] == 0 ? "" : fmt::format(", {} {}", counts_[word], word);
    }
    return text;
  };
  std::string line =
      fmt::format("{} passed, {} failed, {} skipped{}", counts_["passed"], counts_["failed"],
                  counts_["skipped"], those_met({"inconclusive", "not built", "bad input"}));
  const std::string remarks = those_met(
      {"fixed", word_for(Golden::missing), word_for(Golden::differs), word_for(Golden::partial)});
  if (!remarks.empty()) {
    line += "; of those that passed" + remarks;
  }
  if (counts_["cases"] != 0) {
    line += fmt::format("; {} not run", counted(counts_["cases"], "case"));
  }
  return line;
}

Status BatchOutput::finish() {
  if (options_.trace && !trace_.empty()) {
    write_file(*options_.trace, trace_);
  }
  if (const std::optional<std::string> path = options_.text("junit")) {
    write_file(*path, exports::junit_xml(suites_));
  }
  if (options_.command == "test" && !options_.json) {
    print_output(fmt::format("{}{}\n", options_.has("ktap") ? "# " : "", totals()));
  }
  return worst_;
}

}  // namespace pmusim::cli
