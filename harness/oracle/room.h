#pragma once

#include "harness/machine/view.h"

// What the manuals say about whether events fit on the counters.
namespace pmusim {

int general_counters(const model::CoreType& type);
bool fits_any_counter(const MachineView& machine, EventIndex event);

// Whether the driver has stopped the event's pinned group for want of room, and may be right.
bool has_pinned_error(const MachineView& machine, EventIndex event);

}  // namespace pmusim
