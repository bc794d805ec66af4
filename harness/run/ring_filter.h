#pragma once

#include <string>
#include <vector>

#include "harness/machine/setup.h"

namespace pmusim {

// The names of the `:u` events that a step in `do` makes count. Real hardware lets such an event
// count inside the kernel only by skid.
std::vector<std::string> user_events_moved_in_driver(const Setup& setup);

}  // namespace pmusim
