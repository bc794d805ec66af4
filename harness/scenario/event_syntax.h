#pragma once

#include <span>
#include <vector>

#include "harness/scenario/event.h"
#include "harness/support/document.h"

namespace pmusim {

// perf's event syntax in a scalar. An event is named by its `name=` term, or else by its spelling.
// Both throw InputError at the column of the fault.
Event parse_event(const Node& text);
// As given to `perf record -e`, and regrouped as perf does. `core_types` are those of the CPUs.
std::vector<Event> parse_event_list(const Node& text, std::span<const Text> core_types = {});

}  // namespace pmusim
