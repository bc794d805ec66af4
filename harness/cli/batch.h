#pragma once

#include "harness/cli/answer.h"
#include "harness/cli/options.h"

namespace pmusim::cli {

// Runs or tests every scenario that the operands name, and prints the answers in order.
Status run_batch(const Options& options);

}  // namespace pmusim::cli
