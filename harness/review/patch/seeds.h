#pragma once

#include <vector>

#include "harness/review/patch/library_run.h"
#include "harness/review/patch/search_round.h"

namespace pmusim::review {

// The library's scenarios that run a changed line or function. One weighs the more, the fewer
// others run what it does. The seeds point into the library.
std::vector<Seed> choose_seeds(const Library& library, const coverage::PatchMap& patch,
                               const LibraryOutcomes& before, const LibraryOutcomes& after);

}  // namespace pmusim::review
