#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/explore/tests/batch.h"
#include "harness/explore/tests/mix.h"

namespace pmusim::mixes {

// The file in scenarios/findings/, without its extension, that shows the same bug in Linux.
std::optional<std::string_view> finding_behind(const Mix& mix, const Failure& failure);

}  // namespace pmusim::mixes
