#include "harness/search/explore/result_json.h"

#include <boost/json.hpp>
#include <cmath>

#include "harness/search/coverage/coverage.h"
#include "harness/search/explore/summary.h"

namespace pmusim {
namespace {

std::string_view ending_name(Ending ending) {
  constexpr std::string_view kNames[] = {"exhausted", "stopped after a failure", "out of budget",
                                         "interrupted", "worker lost"};
  return kNames[static_cast<std::size_t>(ending)];
}

boost::json::object bounds_json(const Plan& plan) {
  const SearchBounds& bounds = plan.bounds;
  return {{"anywheres", plan.variants.setup(0)->anywheres.size()},
          {"hits", bounds.tries_every_hit ? "all" : "ends"},
          {"preemptions",
           bounds.preemptions ? boost::json::value(*bounds.preemptions) : boost::json::value()},
          {"switches", bounds.switches_everywhere ? "all" : "conflicts"},
          {"variants", plan.variants.size()}};
}

}  // namespace

boost::json::object search_json(const Plan& plan, const CampaignResult& campaign,
                                const std::string& identity, double estimate) {
  const Progress& progress = campaign.all;
  const std::vector<coverage::Block> blocks(progress.blocks.begin(), progress.blocks.end());
  boost::json::object json{
      {"search", "explore"},
      {"format", kSearchResultFormat},
      {"identity", identity},
      {"shard", {{"index", plan.shard.index}, {"count", plan.shard.count}}},
      {"schedules", progress.schedules},
      {"failing_schedules", progress.failing},
      {"idle_schedules", progress.idle},
      {"seconds", progress.seconds},
      {"complete", campaign.ending == Ending::exhausted},
      {"ending", ending_name(campaign.ending)},
      {"estimate", estimate < 1e18 ? boost::json::value(std::llround(estimate)) : estimate},
      {"bounds", bounds_json(plan)},
      {"findings", boost::json::array()},
      {"coverage", coverage::coverage_json(plan.driver, blocks)}};
  if (plan.variants.size() > 1) {
    boost::json::array& variants = json["variants"].emplace_array();
    for (const auto& [variant, tally] : progress.tallies) {
      variants.push_back({{"values", plan.variants.label(variant)},
                          {"schedules", tally.schedules},
                          {"failing_schedules", tally.failing}});
    }
  }
  return json;
}

}  // namespace pmusim
