#pragma once

#include <span>
#include <vector>

#include "harness/scenario/event.h"

namespace pmusim {

// The kernel takes a topdown metric only in a group that `slots` leads. Like the perf tool, this
// gathers the metrics that have no slots in their group, adds a slots event if there is none, and
// puts slots first. An event with the X modifier keeps its place.
void regroup_topdown(std::vector<Event>& events, std::span<const Text> core_types);

}  // namespace pmusim
