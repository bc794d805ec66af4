#pragma once

#include <chrono>
#include <functional>

#include "harness/search/hunt/hunt.h"
#include "harness/search/hunt/round.h"
#include "harness/search/hunt/round_sum.h"

namespace pmusim::hunt {

// Runs the shard's rounds, several at a time, each in a worker of its own so that nothing of one
// can reach the next. `on_round` sees the totals after each. The time counts from `started`.
RoundSum run_rounds(RoundRunner& rounds, const HuntRequest& request,
                    std::chrono::steady_clock::time_point started,
                    const std::function<void(const HuntTotals&)>& on_round);

}  // namespace pmusim::hunt
