#pragma once

#include <functional>

#include "harness/search/recheck/recheck.h"
#include "harness/search/shrink/shrink.h"

// From a failure to its shrunk form, and back.
namespace pmusim::recheck {

// Shrinking can slide from one bug into another that looks the same. To prevent that, a smaller
// run is taken only if `is_wanted` is empty or agrees.
Shrunk shrink_failure(const Failure& failure, const Testbed& testbed, const ShouldStop& should_stop,
                      const std::function<bool(const Run&)>& is_wanted);

// A failure as it was found, in the form of a shrunk one.
Shrunk unshrunk(const Failure& failure, const Driver& driver);

Failure failure_in(const Shrunk& shrunk);

}  // namespace pmusim::recheck
