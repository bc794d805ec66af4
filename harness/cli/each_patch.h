#pragma once

#include "harness/cli/answer.h"
#include "harness/cli/options.h"

namespace pmusim::cli {

Status review_each_patch(const Options& options);

}  // namespace pmusim::cli
