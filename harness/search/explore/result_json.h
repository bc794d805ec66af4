#pragma once

#include <boost/json/object.hpp>

#include "harness/search/explore/campaign.h"

namespace pmusim {

// The fields that `explore` adds to those of a run. `findings` is left empty.
boost::json::object search_json(const Plan& plan, const CampaignResult& campaign,
                                const std::string& identity, double estimate);

}  // namespace pmusim
