#pragma once

#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "harness/scenario/scenario.h"

namespace pmusim::cli {

// The scenario's own, unless --no-patch; then each --patch that is not a copy of one of those.
std::vector<std::string> patches_for(const Scenario& scenario, const Options& options);

}  // namespace pmusim::cli
