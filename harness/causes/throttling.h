#pragma once

#include <optional>

#include "harness/causes/inquiry.h"

namespace pmusim::causes {

// The part of cause_in_throttling() that takes PEBS.
std::optional<Cause> cause_in_throttled_pebs(const Inquiry& inquiry);

}  // namespace pmusim::causes
