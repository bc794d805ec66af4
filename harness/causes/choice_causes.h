#pragma once

#include <optional>

#include "harness/causes/inquiry.h"

namespace pmusim::causes {

// For a run in which a hardware choice other than the default came between a PEBS overflow and its
// record. Many calls lead there and many symptoms follow, but the cause is the same.
std::optional<Cause> cause_in_choice(const Inquiry& inquiry);

}  // namespace pmusim::causes
