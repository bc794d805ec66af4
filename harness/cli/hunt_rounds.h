#pragma once

#include <boost/json/object.hpp>
#include <chrono>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "harness/cli/hunt_plan.h"
#include "harness/search/hunt/round.h"

namespace pmusim::cli {

struct HuntTotals {
  boost::json::object sum;  // of the hauls
  std::set<coverage::Block> blocks;
  std::vector<std::string> losses;  // why a round gave no haul
  double seconds = 0;
  bool was_interrupted = false;
};

// Runs the shard's rounds, several at a time, and adds up their hauls in order. Shows progress.
// `on_haul` sees the totals after each. The plan's time counts from `started`.
HuntTotals run_rounds(hunt::Grounds& grounds, const HuntPlan& plan,
                      std::chrono::steady_clock::time_point started,
                      const std::function<void(const HuntTotals&)>& on_haul);

}  // namespace pmusim::cli
