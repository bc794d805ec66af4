#include "harness/review/stage_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value_from.hpp>
#include <filesystem>
#include <map>

#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

std::string verdict_or_problem(const RunResult& result) {
  return result.verdict                       ? std::string(verdict_name(*result.verdict))
         : result.status == Status::no_kernel ? "does not build"
         : result.status == Status::bad_patch ? "does not apply"
                                              : "cannot be run";
}

std::string title_of(const Stage& stage) {
  return stage.number == 0
             ? "base"
             : fmt::format("{}/{} {}", stage.number, stage.last_number, printable(stage.subject));
}

std::string heading_of(const Stage& stage) {
  std::map<std::string, std::size_t> counts;
  Status worst = Status::passed;
  for (const StageRun& run : stage.runs) {
    ++counts[verdict_or_problem(run.result)];
    worst = std::max(worst, run.result.is_skipped() ? Status::passed : run.result.status);
  }
  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    totals.push_back(stage.runs.size() == 1 ? verdict : fmt::format("{} {}", count, verdict));
  }
  const bool has_run = counts.contains("pass") || worst != Status::passed;
  // A patch that is no mail has its file's name for a subject.
  const std::string file =
      stage.patches.empty() ? "" : std::filesystem::path(stage.patches.back()).filename().string();
  return wrapped(!has_run                        ? "skip "
                 : worst == Status::passed       ? "ok   "
                 : worst == Status::inconclusive ? "INCONCLUSIVE "
                 : worst == Status::bad_input    ? "ERROR "
                                                 : "FAIL ",
                 stage.runs.empty()
                     ? title_of(stage) + ": not tried"
                     : fmt::format("{}: {}", title_of(stage), fmt::join(totals, ", ")),
                 5, {file});
}

std::vector<std::string> changes_in(const Stage& stage, const StageRun& run) {
  const RunResult& result = run.result;
  const std::string label = printable(result.name.label());
  const bool has_failed = result.verdict == Verdict::fail;
  std::vector<std::string> lines;
  if (!run.broke.empty()) {
    lines.push_back(fmt::format("broke {}: {}", label, run.breakage));
  }
  if (!run.fixed.empty()) {
    lines.push_back(fmt::format("fixed {}: {}{}", label, fmt::join(run.fixed, ", "),
                                result.fails && has_failed ? "; its `fails` no longer holds" : ""));
  }
  if (lines.empty() && stage.number == 0 && !result.fixed.empty()) {
    lines.push_back(fmt::format("{}: {}", label, result.summary));
  }
  if (lines.empty() && run.has_new_verdict && result.verdict != Verdict::pass) {
    lines.push_back(fmt::format("{} {}: {}", has_failed ? "fails" : verdict_or_problem(result),
                                label, result.summary));
  }
  return lines;
}

}  // namespace

std::string stage_text(const Stage& stage, const BatchRequest& request) {
  const auto first_run = [&](const auto& is_wanted) {
    const auto found = std::ranges::find_if(stage.runs, is_wanted);
    return found != stage.runs.end() ? &found->result : nullptr;
  };
  std::string text = heading_of(stage);
  if (const auto* untested = first_run([](auto& run) { return run.result.is_untested; })) {
    text += wrapped("     ", untested->reason, 7);
  }
  for (const StageRun& run : stage.runs) {
    for (const std::string& line : changes_in(stage, run)) {
      text += wrapped("     ", line, 7, {run.result.name.file});
    }
  }
  const auto leaves_some_out = [](const StageRun& run) {
    return run.result.golden != Golden::none || run.result.name.cases_left_out != 0;
  };
  if (stage.number == 0 && request.is_test && std::ranges::any_of(stage.runs, leaves_some_out)) {
    text += "     --each compares no golden, and runs no case\n";
  }
  if (const auto* broken = first_run([](auto& run) { return !run.broke.empty(); })) {
    ImageRequest image = request.image;
    image.patches = stage.patches;
    text += "     replay:\n" + wrapped_command(replay_command(
                                   request.program, image, broken->name.file, request.case_number));
  }
  return text;
}

std::string stage_json_lines(const Stage& stage) {
  std::string lines;
  for (const StageRun& run : stage.runs) {
    const RunResult& result = run.result;
    boost::json::object object =
        result.verdict
            ? result_json(result)
            : boost::json::object{
                  {"file", printable(result.name.file)},
                  {"verdict", result.status == Status::no_kernel ? "skip" : "inconclusive"},
                  {"problem", verdict_or_problem(result)},
                  {"reason", trimmed(result.errors)}};
    object["patch"] = stage.number;
    object["subject"] = stage.number == 0 ? nullptr : boost::json::value(printable(stage.subject));
    if (stage.number > 0 || result.fixed.empty()) {
      object["fixed"] = boost::json::value_from(run.fixed);
    }
    object["broke"] = boost::json::value_from(run.broke);
    lines += json_line(object);
  }
  return lines;
}

exports::TestSuite stage_suite(const Stage& stage) {
  exports::TestSuite suite{title_of(stage)};
  for (const StageRun& run : stage.runs) {
    exports::TestResult& result = suite.results.emplace_back(test_result(
        (stage.runs.size() == 1 ? suite.name + ": " : "") + run.result.name.label(), run.result));
    if (!run.broke.empty() || !run.fixed.empty()) {
      result.details =
          fmt::format("{}\n{}", fmt::join(changes_in(stage, run), "\n"), result.details);
    }
  }
  if (stage.runs.empty()) {
    suite.results.push_back(
        {exports::TestResult::Kind::skip, suite.name, "an earlier patch does not apply"});
  }
  return suite;
}

}  // namespace pmusim::review
