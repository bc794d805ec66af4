#pragma once

#include <cstdint>
#include <string>

#include "harness/search/hunt/feedback.h"
#include "harness/search/hunt/phase.h"

// Looks for a failure on other schedules and timings, to tell whether a patch is to blame for it.
namespace pmusim::hunt {

// A patch moves the driver's points and changes the time that it takes. So a bug that was there
// before can miss the schedule on which the patched driver fails, but hardly all those around it.
enum class Reach : std::uint8_t {
  nearby,      // the scenario's `schedule`, and that with its points moved a little
  everywhere,  // also each injection at every point, other handovers, and other delays and periods
};

// Whether this driver fails the scenario as it is, or with that wording within reach of it.
// The image that a `schedule` names does not matter. These functions throw OutOfTime.
bool fails_likewise(const Node& document, Feature wording, Reach reach,
                    const TimedTestbed& testbed);

// Whether this driver stops at "not modelled" with that gist, on or near the scenario's schedule.
bool stops_likewise(const Node& document, const std::string& gist, const TimedTestbed& testbed);

// Whether a shrunk scenario fails only because a PMI or an assist comes at just the right cycle.
// Any patch moves such luck about, so it proves nothing against this one; a race that the patch
// really has is found by injection.
bool is_coincidence(const Node& document, Feature wording, const TimedTestbed& testbed);

}  // namespace pmusim::hunt
