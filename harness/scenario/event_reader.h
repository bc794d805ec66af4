#pragma once

#include <vector>

#include "harness/scenario/event.h"
#include "harness/scenario/references.h"

namespace pmusim {

// Reads the value of `events`, and adds their names to `references`. Throws InputError.
std::vector<Event> read_events(const Node& node, References& references);

}  // namespace pmusim
