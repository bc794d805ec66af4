#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/search/shrink/assumption.h"
#include "harness/search/shrink/judge.h"

namespace pmusim::shrinking {

// Tries the draft under each other value of each choice that it leaves at its default.
std::vector<Assumption> assumptions_of(Judge& judge, const Draft& draft);

}  // namespace pmusim::shrinking
