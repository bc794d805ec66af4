#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <string_view>

#include "harness/cli/hunt_plan.h"
#include "harness/search/hunt/haul.h"

// A haul leaves its round's process as JSON, and the sum of them is most of a hunt's result.
namespace pmusim::cli {

boost::json::object haul_json(const hunt::Haul& haul, const HuntPlan& plan,
                              const DebugInfo& debug_info);
void add_haul(boost::json::object& sum, const boost::json::object& haul);

bool is_new_finding(const boost::json::value& finding);

}  // namespace pmusim::cli
