#include "harness/search/explore/conclusion.h"

#include <fmt/format.h>

#include "harness/run/runner.h"

namespace pmusim {
namespace {

std::string with_label(const Plan& plan, std::size_t variant, const std::string& reason) {
  return reason.empty() || plan.variants.size() == 1
             ? reason
             : fmt::format("{} (with {})", reason, plan.variants.label(variant));
}

Outcome replayed(const Plan& plan, std::size_t variant, const Tally& tally) {
  const std::unique_ptr<Setup> setup = plan.variants.setup(variant);
  Simulation machine(*setup, plan.driver, plan.platform, false);
  Outcome outcome = Runner(*setup, machine).conclude(tally);
  outcome.reason = with_label(plan, variant, outcome.reason);
  return outcome;
}

// A state file of the first release has no effects, but tells where one schedule stands for all.
InjectionEffects effects_in(const Plan& plan, const Setup& setup, const Tally& tally) {
  InjectionEffects effects = tally.effects;
  if (effects.acted.empty() && effects.why_idle.empty() && tally.first &&
      (tally.schedules == 1 || tally.idle == tally.schedules)) {
    Simulation machine(setup, plan.driver, plan.platform, false);
    Runner(setup, machine).replay(*tally.first, {});
    effects.add(machine.effects());
  }
  return effects;
}

std::map<std::string, std::string> injections_of(const Plan& plan,
                                                 const std::map<std::size_t, Tally>& tallies) {
  std::map<std::string, std::string> injections;
  // The variants differ in settings alone.
  if (plan.variants.setup(0)->injections.empty()) {
    return injections;
  }
  for (const auto& [variant, tally] : tallies) {
    const std::unique_ptr<Setup> setup = plan.variants.setup(variant);
    const InjectionEffects effects = effects_in(plan, *setup, tally);
    for (const unsigned id : effects.acted) {
      injections.try_emplace(fmt::format("{}:{}", variant, id));
    }
    for (const auto& [id, complaint] : effects.complaints(*setup)) {
      injections[fmt::format("{}:{}", variant, id)] = with_label(plan, variant, complaint);
    }
  }
  return injections;
}

bool has_new_violation(const Tally& tally, const Outcome& known) {
  return std::ranges::any_of(tally.sightings, [&](const Tally::Sighting& sighting) {
    return std::ranges::none_of(known.violations, [&](const Violation& violation) {
      return violation.check == sighting.check && violation.event == sighting.event;
    });
  });
}

std::string why_unfinished(const CampaignResult& campaign) {
  switch (campaign.ending) {
    case Ending::out_of_budget:
      return "the search ran out of budget";
    case Ending::interrupted:
      return "the search was interrupted";
    case Ending::lost_worker:
      return fmt::format("a process of the search died ({})", campaign.casualty);
    default:
      return "";
  }
}

}  // namespace

Conclusion conclude(const Plan& plan, const CampaignResult& campaign) {
  std::map<std::size_t, Tally> tallies = campaign.all.tallies;
  if (tallies.empty()) {
    tallies.try_emplace(0);
  }
  auto shown =
      std::ranges::find_if(tallies, [](const auto& entry) { return entry.second.failing; });
  shown = shown == tallies.end() ? tallies.begin() : shown;
  Outcome outcome = replayed(plan, shown->first, shown->second);

  for (const auto& [variant, tally] : tallies) {
    if (variant == shown->first) {
      continue;
    }
    // Also with no schedule at all, which means an `anywhere` that cannot be reached.
    const bool is_in_doubt = tally.first_inconclusive || tally.unreached == tally.schedules;
    if (has_new_violation(tally, outcome) || (is_in_doubt && outcome.reason.empty())) {
      const Outcome other = replayed(plan, variant, tally);
      outcome.reason = outcome.reason.empty() ? other.reason : outcome.reason;
      for (const Violation& violation : other.violations) {
        if (tally.failing > 0) {
          add_violation(outcome.violations, violation);
        }
      }
    }
    for (const Remark& remark : tally.remarks) {
      add_remark(outcome.remarks, remark.text, remark.times);
    }
  }
  std::map<std::string, std::string> injections = injections_of(plan, tallies);
  if (outcome.verdict != Verdict::fail) {
    outcome.reason = outcome.reason.empty() ? why_unfinished(campaign) : outcome.reason;
    for (const auto& [key, complaint] : injections) {
      outcome.reason = outcome.reason.empty() && plan.shard.count == 1 ? complaint : outcome.reason;
    }
    outcome.verdict = outcome.reason.empty() ? Verdict::pass : Verdict::inconclusive;
  }
  outcome.search.reset();
  return {shown->first, std::move(outcome), std::move(injections)};
}

}  // namespace pmusim
