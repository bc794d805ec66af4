#pragma once

#include <optional>

#include "harness/causes/inquiry.h"

namespace pmusim::causes {

// Parts of cause_in_throttling().
std::optional<Cause> cause_in_throttled_pebs(const Inquiry& inquiry);
std::optional<Cause> cause_in_unthrottling(const Inquiry& inquiry);

bool shows_no_arming(const Inquiry& inquiry);
// 0 unless the violation is a count below its truth.
std::uint64_t shortfall_of_count(const Violation& violation);

}  // namespace pmusim::causes
