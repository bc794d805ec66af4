#pragma once

#include <optional>

#include "harness/causes/inquiry.h"

namespace pmusim::causes {

// Of a failure that topdown metrics or auto counter reload account for, whatever else met the
// event.
std::optional<Cause> cause_in_feature(const Inquiry& inquiry);

}  // namespace pmusim::causes
