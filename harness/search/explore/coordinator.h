#pragma once

#include <functional>

#include "harness/search/explore/plan.h"

// Shares out the units of a search among workers, and stops them when it must end.
namespace pmusim {

// Called a few times a second with the units that are settled, and the schedules that have run.
using ProgressWatcher = std::function<void(const Progress& settled, std::uint64_t schedules)>;

// Goes on from `start` in `jobs` processes. The result depends on their number only if the clock or
// a signal ends the search. The budget is on top of `start`.
SearchEnd run_search(const Plan& plan, Progress start, const SearchBudget& budget, unsigned jobs,
                     const ProgressWatcher& watch);

}  // namespace pmusim
