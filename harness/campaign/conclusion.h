#pragma once

#include "harness/campaign/campaign.h"
#include "harness/explore/outcome.h"

namespace pmusim {

// The verdict of a whole search, with the violations of all variants and a schedule of one.
struct Conclusion {
  std::size_t variant = 0;
  Outcome outcome;
};

Conclusion conclude(const Plan& plan, const CampaignResult& campaign);

}  // namespace pmusim
