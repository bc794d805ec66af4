#pragma once

#include "harness/machine/machine.h"

// Works out which event is on which counter. The model says when a counter starts, and the driver
// says which event it means the counter for.
namespace pmusim {

inline constexpr unsigned kSlotsCounter = model::kFirstFixed + 3;

// Brings the tables up to date, and announces the observation with the event that it concerns.
void attribute_observation(Machine& machine, const model::Observation& seen,
                           const CodeLocation& location);

// For an event that starts a new life.
void disown_counters(Machine& machine, EventIndex event);

}  // namespace pmusim
