#pragma once

#include <optional>
#include <string_view>

#include "harness/search/triage/failed_run.h"

// The parts of cause_in_feature().
namespace pmusim::causes {

// topdown_causes.cpp: what spoiled the slots that the victim counts, or has a share of; or empty.
std::string_view flaw_of_slots(const FailedRun& inquiry);

// page_causes.cpp
std::optional<Cause> cause_in_page(const FailedRun& inquiry);

}  // namespace pmusim::causes
