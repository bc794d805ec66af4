#pragma once

#include <cstdint>
#include <functional>

#include "harness/run/runner.h"
#include "harness/search/recheck/out_of_time.h"

// The limits of a hunt: on its time, and on the length of a run.
namespace pmusim::hunt {

// A hunt whose time runs out gives up one kind of work after another. Each phase names the first
// kind that may still go on.
enum class Phase : std::uint8_t { searching, shrinking, comparing, over };
using PhaseClock = std::function<Phase()>;

// The testbed of a hunt, with its clock.
struct TimedTestbed : Testbed {
  PhaseClock clock;  // without one, there is no time limit

  bool is_past(Phase phase) const { return clock && clock() > phase; }
};

// The limits on one run of a generated scenario.
inline constexpr RunLimits kUsualRun{.effort = 40'000, .forbids_misuse = true};
inline constexpr RunLimits kLongRun{.effort = 2'000'000, .forbids_misuse = true};

using recheck::OutOfTime;

}  // namespace pmusim::hunt
