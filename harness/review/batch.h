#pragma once

#include <functional>

#include "harness/review/batch_request.h"
#include "harness/review/run_result.h"

namespace pmusim::review {

// Runs or tests the files, each run in a worker, and writes their goldens and exports. Results are
// delivered in order, and each file gives one or more, even a bad file. What `deliver` throws ends
// the batch.
void run_batch(const BatchRequest& request, const std::function<void(RunResult)>& deliver);

}  // namespace pmusim::review
