#pragma once

#include "harness/machine/view.h"

namespace pmusim {

// For where an event may be about to take a sample, which nobody can see unless it has a ring.
inline void note_if_without_ring(const MachineView& machine, unsigned cpu, EventIndex event) {
  const EventState& owner = machine.events[machine.events.ring_owner(event)];
  const RingBuffer& ring = owner.ring;
  const bool is_being_unmapped = owner.is_open() && ring.mapped_by.empty();
  if (machine.facts(event).is_sampling && machine.setup.scenario.uses_kernel() &&
      !machine.event(event).is_watchdog &&
      (ring.user_page == 0 || ring.size_bytes == 0 || is_being_unmapped)) {
    machine.emit(cpu, record::Unfollowed{event});
  }
}

}  // namespace pmusim
