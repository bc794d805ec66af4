#pragma once

#include "harness/cli/answer.h"
#include "harness/cli/options.h"

namespace pmusim::cli {

Status debug_scenario(const Options& options);

}  // namespace pmusim::cli
