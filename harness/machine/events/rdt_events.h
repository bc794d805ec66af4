#pragma once

#include <optional>

#include "harness/scenario/event.h"
#include "model/rdt/traffic.h"

namespace pmusim {

// What an event of the resctrl or intel_cqm PMU measures. It goes by the event's name, so that no
// driver has a say. Throws InputError for what RDT cannot do.
std::optional<model::rdt::Event> rdt_event_of(const Event& event);

}  // namespace pmusim
