#include "harness/review/batch_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "harness/report/prose.h"

namespace pmusim::review {
namespace {

std::string words_for(Golden golden) {
  return golden == Golden::missing   ? "with no golden"
         : golden == Golden::differs ? "with a golden that differs"
         : golden == Golden::partial || golden == Golden::not_compared
             ? "with a golden not fully compared"
             : "";
}

}  // namespace

void BatchSummary::count(const RunResult& result) {
  ++counts_[result.is_skipped() ? "skipped" : status_name(result.status)];
  if (result.status == Status::passed) {
    ++counts_[words_for(result.golden)];
    counts_["fixed"] += result.fixed.empty() ? 0 : 1;
  }
  cases_left_out_ += result.name.cases_left_out;
}

std::string BatchSummary::totals() const {
  auto counts = counts_;
  const auto those_met = [&](const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
      text += counts[word] == 0 ? "" : fmt::format(", {} {}", counts[word], word);
    }
    return text;
  };
  const std::string remarks = those_met({"fixed", words_for(Golden::missing),
                                         words_for(Golden::differs), words_for(Golden::partial)});
  return fmt::format(
      "{} passed, {} failed, {} skipped{}{}{}", counts["passed"], counts["failed"],
      counts["skipped"], those_met({"inconclusive", "not built", "bad input"}),
      remarks.empty() ? "" : "; of those that passed" + remarks,
      cases_left_out_ == 0 ? "" : fmt::format("; {} not run", counted(cases_left_out_, "case")));
}

std::string BatchSummary::brief_text(const RunResult& result) {
  auto& seen = result.is_skipped() ? skips_ : remarks_;
  const std::vector<std::string> notes =
      result.is_skipped() ? std::vector{result.reason} : result.remarks;
  const bool is_shown =
      result.status != Status::passed || !result.fixed.empty() ||
      result.golden == Golden::differs ||
      std::ranges::any_of(notes, [&](const std::string& note) { return !seen.contains(note); });
  for (const std::string& note : notes) {
    seen[note] += is_shown ? 0 : 1;
  }
  return is_shown ? result_text(result) : "";
}

std::string BatchSummary::repeats_text() const {
  std::string text;
  for (const auto& [lead, seen] : {std::pair{"ok   ", &remarks_}, {"SKIP ", &skips_}}) {
    for (const auto& [note, times] : *seen) {
      text += times == 0 ? "" : wrapped(lead, fmt::format("{} more: {}", times, note), 5);
    }
  }
  return text;
}

}  // namespace pmusim::review
