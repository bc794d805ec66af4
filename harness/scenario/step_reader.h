#pragma once

#include <vector>

#include "harness/scenario/references.h"
#include "harness/scenario/scenario.h"

namespace pmusim {

// Reads the value of `steps`, for a scenario whose other keys have been read. Throws InputError.
std::vector<Step> read_steps(const Node& node, const Scenario& scenario,
                             const References& references);

}  // namespace pmusim
