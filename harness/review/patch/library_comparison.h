#pragma once

#include "harness/review/patch/kernel_pair.h"
#include "harness/review/patch/library_run.h"

namespace pmusim::review {

// Says what a patch has broken and fixed among the library's scenarios. Each difference between
// the two kernels is searched for afresh on the one that did not fail.
Findings compare_library(const LibraryJob& job, const PatchImages& images,
                         const LibraryOutcomes& before, const LibraryOutcomes& after);

}  // namespace pmusim::review
