#include "harness/review/run_result.h"

#include <fmt/format.h>

#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/value_from.hpp>
#include <utility>

#include "harness/report/prose.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

// For KTAP and JUnit: what there is to tell beyond the summary.
std::string details_of(const RunResult& result) {
  if (result.is_skipped() || result.status == Status::bad_input) {
    return "";
  }
  std::string lines = result.fixed.empty() ? "" : result.summary + '\n';
  for (const std::string& remark : result.remarks) {
    lines += remark + '\n';
  }
  return result.report.empty() ? lines + result.golden_difference : result.report;
}

}  // namespace

Status status_of(Verdict verdict) {
  return verdict == Verdict::pass           ? Status::passed
         : verdict == Verdict::fail         ? Status::failed
         : verdict == Verdict::inconclusive ? Status::inconclusive
                                            : Status::no_kernel;
}

Status status_of(const CaughtError& error) {
  return error.kind == CaughtError::Kind::patch         ? Status::bad_patch
         : error.kind == CaughtError::Kind::build       ? Status::no_kernel
         : error.kind == CaughtError::Kind::worker_died ? Status::inconclusive
                                                        : Status::bad_input;
}

std::string status_name(Status status) {
  constexpr std::array kNames = {"passed", "not built", "inconclusive",
                                 "failed", "bad input", "bad input"};
  return kNames.at(static_cast<std::size_t>(status));
}

RunResult result_of_error(RunName name, const CaughtError& error) {
  return {.name = std::move(name), .status = status_of(error), .errors = error.line()};
}

std::string result_text(const RunResult& result) {
  if (!result.verdict || !result.report.empty()) {
    return result.report;
  }
  std::vector<std::string> remarks = result.remarks;
  if (!result.summary.empty()) {
    remarks.insert(remarks.begin(), result.summary);
  }
  return wrapped(result.golden == Golden::differs ? "DIFF " : "ok   ",
                 fmt::format("{}{}{}", result.name.label(), remarks.empty() ? "" : ": ",
                             fmt::join(remarks, "; ")),
                 5, {result.name.file}) +
         result.golden_difference;
}

boost::json::object result_json(const RunResult& result) {
  constexpr std::array kGoldenNames = {"none",    "same",    "written",     "missing",
                                       "partial", "differs", "not-compared"};
  boost::json::object object = result.outcome_json.empty()
                                   ? boost::json::object{{"file", result.name.file}}
                                   : boost::json::parse(result.outcome_json).as_object();
  object["verdict"] = verdict_name(result.verdict.value());
  if (!result.reason.empty()) {
    object["reason"] = result.reason;
  }
  if (result.is_untested) {
    object["patch_in_image"] = false;
  }
  if (result.name.case_number) {
    object["case"] = *result.name.case_number;
    object["overrides"] = result.name.overrides;
  }
  if (result.fails) {
    object["fails"] = result.fails->is_list ? boost::json::value_from(result.fails->checks)
                                            : boost::json::value(result.fails->checks.front());
    object["fixed"] = boost::json::value_from(result.fixed);
    object["broke"] = boost::json::value_from(result.broke);
    if (result.seen_on) {
      object["seen_on"] = *result.seen_on;
    }
  }
  if (result.golden != Golden::none) {
    object["golden"] = kGoldenNames.at(static_cast<std::size_t>(result.golden));
  }
  if (!result.golden_difference.empty()) {
    object["golden_diff"] = result.golden_difference;
  }
  return object;
}

exports::TestResult test_result(const std::string& name, const RunResult& result) {
  using Kind = exports::TestResult::Kind;
  const bool is_fixed = !result.fixed.empty();
  const Kind kind = result.is_skipped()                     ? Kind::skip
                    : result.status == Status::failed       ? Kind::failure
                    : result.status != Status::passed       ? Kind::error
                    : !result.failures.empty() && !is_fixed ? Kind::expected_failure
                                                            : Kind::pass;
  return {kind, name,
          kind == Kind::error && result.summary.empty()
              ? std::string(split(result.errors, '\n').front())
          : is_fixed ? "fixed"
                     : result.summary,
          details_of(result) + result.errors,
          kind == Kind::error ? status_name(result.status) : ""};
}

}  // namespace pmusim::review
