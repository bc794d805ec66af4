#include "harness/search/explore/conclusion.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace pmusim {
namespace {

std::string with_label(const Plan& plan, std::size_t variant, const std::string& reason) {
  return reason.empty() || plan.variants.size() == 1
             ? reason
             : fmt::format("{} (with {})", reason, plan.variants.label(variant));
}

Outcome replayed(const Plan& plan, std::size_t variant, const ScheduleTotals& totals) {
  Outcome outcome = Runner(plan.variants.setup(variant), plan.testbed).conclude(totals);
  outcome.reason = with_label(plan, variant, outcome.reason);
  return outcome;
}

// The oldest state files hold no effects. A replay gives them if one schedule stands for all.
InjectionEffects effects_in(const Plan& plan, std::size_t variant, const ScheduleTotals& totals) {
  InjectionEffects effects = totals.effects;
  if (effects.acted.empty() && effects.why_idle.empty() && totals.first &&
      (totals.schedules == 1 || totals.idle == totals.schedules)) {
    Runner runner(plan.variants.setup(variant), plan.testbed);
    runner.replay(*totals.first, {});
    effects.add(runner.machine().effects());
  }
  return effects;
}

std::map<std::string, std::string> injections_of(
    const Plan& plan, const std::map<std::size_t, ScheduleTotals>& by_variant) {
  std::map<std::string, std::string> injections;
  // The variants differ in settings alone.
  if (plan.variants.setup(0)->injections.empty()) {
    return injections;
  }
  for (const auto& [variant, totals] : by_variant) {
    const std::unique_ptr<Setup> setup = plan.variants.setup(variant);
    const InjectionEffects effects = effects_in(plan, variant, totals);
    for (const unsigned id : effects.acted) {
      injections.try_emplace(fmt::format("{}:{}", variant, id));
    }
    for (const auto& [id, complaint] : effects.complaints(*setup)) {
      injections[fmt::format("{}:{}", variant, id)] = with_label(plan, variant, complaint);
    }
  }
  return injections;
}

bool has_new_violation(const ScheduleTotals& totals, const Outcome& known) {
  return std::ranges::any_of(
      totals.first_failures, [&](const ScheduleTotals::FirstFailure& failure) {
        return std::ranges::none_of(known.violations, [&](const Violation& violation) {
          return violation.check == failure.check && violation.event == failure.event;
        });
      });
}

std::string why_unfinished(const SearchEnd& end) {
  switch (end.ending) {
    case Ending::out_of_budget:
      return "the search ran out of budget";
    case Ending::interrupted:
      return "the search was interrupted";
    case Ending::lost_worker:
      return fmt::format("a process of the search died ({})", end.death);
    default:
      return "";
  }
}

}  // namespace

Conclusion conclude(const Plan& plan, const SearchEnd& end) {
  std::map<std::size_t, ScheduleTotals> by_variant = end.all.by_variant;
  if (by_variant.empty()) {
    by_variant.try_emplace(0);
  }
  auto shown =
      std::ranges::find_if(by_variant, [](const auto& entry) { return entry.second.failing; });
  shown = shown == by_variant.end() ? by_variant.begin() : shown;
  Outcome outcome = replayed(plan, shown->first, shown->second);

  for (const auto& [variant, totals] : by_variant) {
    if (variant == shown->first) {
      continue;
    }
    // Also with no schedule at all, which means an `anywhere` that cannot be reached.
    const bool is_in_doubt = totals.first_inconclusive || totals.unreached == totals.schedules;
    if (has_new_violation(totals, outcome) || (is_in_doubt && outcome.reason.empty())) {
      const Outcome other = replayed(plan, variant, totals);
      outcome.reason = outcome.reason.empty() ? other.reason : outcome.reason;
      for (const Violation& violation : other.violations) {
        if (totals.failing > 0) {
          add_violation(outcome.violations, violation);
        }
      }
    }
    for (const Remark& remark : totals.remarks) {
      add_remark(outcome.remarks, remark.text, remark.times);
    }
  }
  std::map<std::string, std::string> injections = injections_of(plan, by_variant);
  if (outcome.verdict != Verdict::fail) {
    outcome.reason = outcome.reason.empty() ? why_unfinished(end) : outcome.reason;
    for (const auto& [key, complaint] : injections) {
      outcome.reason = outcome.reason.empty() && plan.shard.count == 1 ? complaint : outcome.reason;
    }
    outcome.verdict = outcome.reason.empty() ? Verdict::pass : Verdict::inconclusive;
  }
  outcome.search.reset();
  return {shown->first, std::move(outcome), std::move(injections)};
}

}  // namespace pmusim
