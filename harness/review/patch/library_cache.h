#pragma once

#include "harness/review/patch/library_run.h"

namespace pmusim::review {

// The library's outcomes on a base, with its lost anchors searched. Many patches have one base, so
// they are kept in the cache. The library must be the built-in one, which reads no file.
LibraryOutcomes kept_outcomes_on(const DriverFiles& base, const LibraryJob& job);

// The same, run afresh.
LibraryOutcomes outcomes_on(const DriverFiles& base, const LibraryJob& job);

}  // namespace pmusim::review
