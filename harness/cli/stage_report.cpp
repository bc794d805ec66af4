#include "harness/cli/stage_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/value_from.hpp>
#include <utility>

#include "harness/cli/batch_output.h"
#include "harness/cli/trial.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

using CheckNames = std::vector<std::string>;

std::string problem_of(const Answer& answer) {
  switch (answer.status) {
    case Status::no_kernel:
      return "does not build";
    case Status::bad_patch:
      return "does not apply";
    default:
      return "cannot be run";
  }
}

std::vector<FailedCheck> failures_in(const boost::json::object& outcome) {
  std::vector<FailedCheck> failures;
  for (const boost::json::value& violation : outcome.at("violations").as_array()) {
    const boost::json::string* event = violation.at("event").if_string();
    failures.push_back(
        {violation.at("check").as_string().c_str(), event != nullptr ? event->c_str() : ""});
  }
  return failures;
}

bool has_check(const std::vector<FailedCheck>& failures, const std::string& check) {
  return std::ranges::count(failures, check, &FailedCheck::check) != 0;
}

void add_once(CheckNames& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) {
    names.push_back(name);
  }
}

std::string string_at(const boost::json::object& object, const char* key) {
  return object.contains(key) ? object.at(key).as_string().c_str() : "";
}

}  // namespace

// A run that was cut short says nothing of the checks that it never came to.
void StageReport::compare(Entry& entry) {
  if (entry.is_untested()) {
    return;
  }
  const std::string verdict = string_at(entry.json, "verdict");
  entry.is_news = std::exchange(history_.verdicts[entry.origin.label], verdict) != verdict;
  const std::vector<FailedCheck> now = failures_in(entry.json);
  if (verdict != "pass" && verdict != "fail" && now.empty()) {
    return;
  }
  const std::vector<FailedCheck> before =
      std::exchange(history_.failed_checks[entry.origin.label], now);
  const bool is_whole =
      !has_check(now, "no-crash") && !has_check(now, "no-hang") && verdict != "inconclusive";
  for (const FailedCheck& old : before) {
    if (is_whole && !has_check(now, old.check)) {
      add_once(entry.fixed, old.check);
    }
  }
  CheckNames words;
  for (const FailedCheck& failure : now) {
    if (stage_.number > 0 && std::ranges::count(before, failure) == 0) {
      add_once(entry.broken, failure.check);
      const bool is_told_by_event = has_check(before, failure.check) && !failure.event.empty();
      add_once(words, failure.check + (is_told_by_event ? " on " + printable(failure.event) : ""));
    }
  }
  entry.breakage = fmt::format("{}", fmt::join(words, ", "));
  // Whatever `fails` allows: an earlier patch may have fixed what this one brings back.
  if (!entry.broken.empty() && entry.answer.status != Status::failed) {
    entry.answer.status = Status::failed;
    entry.answer.summary = "broke " + entry.breakage;
    entry.json["verdict"] = history_.verdicts[entry.origin.label] = "fail";
  }
}

void StageReport::add(const Origin& origin, const Answer& answer) {
  Entry& entry = entries_.emplace_back(Entry{origin, answer});
  errors_ += history_.errors.insert(answer.errors).second ? answer.errors : "";
  if (answer.output.empty()) {
    entry.problem = problem_of(answer);
    entry.json = {{"file", printable(origin.file)},
                  {"verdict", answer.status == Status::no_kernel ? "skip" : "inconclusive"},
                  {"problem", entry.problem},
                  {"reason", trimmed(answer.errors)}};
  } else {
    entry.json = boost::json::parse(answer.output).as_object();
    compare(entry);
  }
}

Status StageReport::status_for_series() const {
  Status worst = Status::passed;
  for (const Entry& entry : entries_) {
    const bool is_patchs_doing =
        stage_.number > 0 &&
        (!entry.problem.empty() || !entry.broken.empty() || entry.is_untested());
    if (is_patchs_doing || stage_.number == stage_.last_number) {
      worst = std::max(worst, entry.answer.status);
    }
  }
  return worst;
}

bool StageReport::has_unapplied_patch() const {
  return stage_.number > 0 && std::ranges::any_of(entries_, [](const Entry& entry) {
           return entry.answer.status == Status::bad_patch;
         });
}

std::string StageReport::title() const {
  return stage_.number == 0 ? "base"
                            : fmt::format("{}/{} {}", stage_.number, stage_.last_number,
                                          printable(stage_.subject));
}

std::string StageReport::heading() const {
  std::map<std::string, std::size_t> counts;
  Status worst = Status::passed;
  for (const Entry& entry : entries_) {
    ++counts[entry.problem.empty() ? string_at(entry.json, "verdict") : entry.problem];
    worst = std::max(worst, entry.answer.is_skipped ? Status::passed : entry.answer.status);
  }
  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    totals.push_back(counts.size() == 1 && count == 1 ? verdict
                                                      : fmt::format("{} {}", count, verdict));
  }
  const bool has_run = counts.contains("pass") || worst != Status::passed;
  return wrapped(!has_run                        ? "skip "
                 : worst == Status::passed       ? "ok   "
                 : worst == Status::inconclusive ? "INCONCLUSIVE "
                                                 : "FAIL ",
                 entries_.empty() ? title() + ": not tried"
                                  : fmt::format("{}: {}", title(), fmt::join(totals, ", ")),
                 5);
}

std::vector<std::string> StageReport::changes(const Entry& entry) const {
  const std::string label = printable(entry.origin.label);
  const std::string verdict = string_at(entry.json, "verdict");
  std::vector<std::string> lines;
  if (!entry.broken.empty()) {
    lines.push_back(fmt::format("broke {}: {}", label, entry.breakage));
  }
  if (!entry.fixed.empty()) {
    lines.push_back(fmt::format(
        "fixed {}: {}{}", label, fmt::join(entry.fixed, ", "),
        entry.json.contains("fails") && verdict == "fail" ? "; its `fails` no longer holds" : ""));
  }
  if (lines.empty() && stage_.number == 0 && entry.answer.is_fixed) {
    lines.push_back(fmt::format("{}: {}", label, entry.answer.summary));
  }
  if (lines.empty() && entry.is_news && verdict != "pass") {
    lines.push_back(fmt::format("{} {}: {}", verdict == "fail" ? "fails" : verdict, label,
                                entry.answer.summary));
  }
  return lines;
}

std::string StageReport::text(const Options& options) const {
  std::string text = heading();
  if (const auto untested = std::ranges::find_if(entries_, &Entry::is_untested);
      untested != entries_.end()) {
    text += wrapped("     ", string_at(untested->json, "reason"), 7);
  }
  for (const Entry& entry : entries_) {
    for (const std::string& line : changes(entry)) {
      text += wrapped("     ", line, 7);
    }
  }
  if (stage_.number == 0 &&
      std::ranges::any_of(entries_,
                          [](const Entry& entry) {
                            return entry.answer.golden != Golden::none ||
                                   entry.origin.cases_left_out != 0;
                          }) &&
      options.command == "test") {
    text += "     --each compares no golden, and runs no case\n";
  }
  const auto first =
      std::ranges::find_if(entries_, [](const Entry& entry) { return !entry.broken.empty(); });
  if (first != entries_.end()) {
    Options own = options;
    own.image.patches = stage_.patches;
    text +=
        "     replay:\n" + wrapped_command(replay_command(own.program, own.image,
                                                          first->origin.file, options.case_number));
  }
  return text;
}

std::string StageReport::json_lines() const {
  std::string lines;
  for (const Entry& entry : entries_) {
    boost::json::object object = entry.json;
    object["patch"] = stage_.number;
    object["subject"] =
        stage_.number == 0 ? nullptr : boost::json::value(printable(stage_.subject));
    if (stage_.number > 0 || !entry.answer.is_fixed) {
      object["fixed"] = boost::json::value_from(entry.fixed);
    }
    object["broke"] = boost::json::value_from(entry.broken);
    lines += json_line(object);
  }
  return lines;
}

exports::TestSuite StageReport::suite() const {
  exports::TestSuite suite{title()};
  for (const Entry& entry : entries_) {
    exports::TestResult& result = suite.results.emplace_back(
        test_result(entries_.size() == 1 ? title() + ": " + entry.origin.label : entry.origin.label,
                    entry.answer));
    if (!entry.broken.empty() || !entry.fixed.empty()) {
      result.details = fmt::format("{}\n{}", fmt::join(changes(entry), "\n"), result.details);
    }
  }
  if (entries_.empty()) {
    suite.results.push_back(
        {exports::TestResult::Kind::skip, title(), "an earlier patch does not apply"});
  }
  return suite;
}

}  // namespace pmusim::cli
