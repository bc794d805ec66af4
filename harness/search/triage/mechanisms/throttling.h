#pragma once

#include <optional>

#include "harness/search/triage/inquiry.h"

namespace pmusim::causes {

// Parts of cause_in_throttling().
std::optional<Cause> cause_in_throttled_pebs(const Inquiry& inquiry);
std::optional<Cause> cause_in_unthrottling(const Inquiry& inquiry);

}  // namespace pmusim::causes
