#pragma once

#include <functional>
#include <string>

#include "harness/search/explore/plan.h"
#include "harness/search/explore/progress.h"

namespace pmusim {

enum class Ending : std::uint8_t { exhausted, failed, out_of_budget, interrupted, lost_worker };

struct CampaignResult {
  Ending ending = Ending::exhausted;
  Progress settled;  // which a later search can go on from
  Progress all;      // with the units that were cut short, or finished out of turn
  std::string casualty;
};

// Called a few times a second with the units that are settled, and the schedules that have run.
using CampaignWatcher = std::function<void(const Progress& settled, std::uint64_t schedules)>;

// Goes on from `start` in `jobs` processes. Units are settled in order, so the result depends on
// their number only if the clock or a signal ends the search. The budget is on top of `start`.
CampaignResult run_campaign(const Plan& plan, Progress start, const SearchBudget& budget,
                            unsigned jobs, const CampaignWatcher& watch);

// Of all shards together. It is rougher if it is stopped.
double estimate_schedules(const Plan& plan, const std::function<bool()>& should_stop);

// Equal for two searches only if they have the same units. It leaves out the shard.
std::string identity_of(const Plan& plan);

}  // namespace pmusim
