#pragma once

#include "harness/review/patch/kernel_pair.h"
#include "harness/review/patch/library_run.h"

// Says what a patch has changed among the library's scenarios. Each difference between the two
// kernels is searched for afresh on the one that did not fail.
namespace pmusim::review {

Findings find_fixed_in_library(const LibraryJob& job, const PatchImages& images,
                               const LibraryOutcomes& before, const LibraryOutcomes& after);

// Also those that no longer come to a verdict.
Findings find_broken_in_library(const LibraryJob& job, const PatchImages& images,
                                const LibraryOutcomes& before, const LibraryOutcomes& after);

}  // namespace pmusim::review
