#include "harness/search/hunt/round_sum.h"

#include <fmt/format.h>

#include <utility>

namespace pmusim::hunt {

void RoundSum::add_first_waiting() {
  const Report report = std::move(waiting_.extract(waiting_.begin()).mapped());
  totals.add(report.totals);
  blocks.insert(report.blocks.begin(), report.blocks.end());
  if (report.loss) {
    losses.push_back(*report.loss);
  }
}

void RoundSum::add(std::uint64_t turn, Report report) {
  waiting_.emplace(turn, std::move(report));
  for (; waiting_.contains(next_turn_) && !has_enough(); ++next_turn_) {
    add_first_waiting();
  }
}

void RoundSum::finish() {
  if (losses.empty() && has_enough()) {
    waiting_.clear();
  }
  while (!waiting_.empty()) {
    add_first_waiting();
  }
}

std::optional<std::string> RoundSum::why_inconclusive(bool had_work) const {
  if (!losses.empty()) {
    return fmt::format("{}", fmt::join(losses, "; "));
  }
  if (was_interrupted) {
    return "it was interrupted";
  }
  if (totals.scenarios == 0 && had_work) {
    return "the time was over before a scenario had run";
  }
  return totals.why_inconclusive();
}

}  // namespace pmusim::hunt
