#pragma once

#include "harness/cli/answer.h"
#include "harness/cli/options.h"

// Each command prints its own results, and returns the status that decides the exit code.
namespace pmusim::cli {

Status run_scenarios(const Options& options);  // `run` and `test`
Status build_driver(const Options& options);
Status list(const Options& options);

}  // namespace pmusim::cli
