#pragma once

#include <optional>

#include "harness/search/triage/failed_run.h"

namespace pmusim::causes {

// Parts of cause_in_throttling().
std::optional<Cause> cause_in_throttled_pebs(const FailedRun& inquiry);
std::optional<Cause> cause_in_unthrottling(const FailedRun& inquiry);

}  // namespace pmusim::causes
