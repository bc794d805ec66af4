#include "harness/oracle/side_band.h"

#include <algorithm>

namespace pmusim {

// Null unless its records can be seen.
const RingBuffer* SideBand::ring_of(EventIndex event) const {
  const EventState& owner = machine_.events[machine_.events.ring_owner(event)];
  const bool is_seen =
      owner.is_open() && machine_.events[machine_.events.root_of(event)].is_open() &&
      !owner.ring.mapped_by.empty() && owner.ring.size_bytes != 0 && !owner.ring.is_shared;
  return is_seen ? &owner.ring : nullptr;
}

SideBand::Due SideBand::begin(unsigned cpu, std::uint32_t type, TaskIndex task, Asks asks,
                              bool changes_task) const {
  Due due{type, Placement::pid(task), machine_.now()};
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    const Event& written = machine_.event(event);
    // An uncore event is on one CPU of those that it counts for.
    if (asks(written.attributes.attr) && wanted_.is_surely_on(event) && wanted_.sees(event, cpu) &&
        machine_.events.encoded(event).sharers == 1 && ring_of(event) != nullptr) {
      const bool is_changed =
          changes_task && (written.task || (written.cgroup && type == PERF_RECORD_SWITCH));
      due.owed.push_back(
          {event, wanted_[event].changes_begun + (is_changed ? 1 : 0), ring_of(event)->mapped_at});
      ++wanted_[event].writers;
    }
  });
  return due;
}

SideBand::Due SideBand::begin_switch(unsigned cpu) const {
  const auto asks = [](const perf_event_attr& attr) { return attr.context_switch != 0; };
  Due due = begin(cpu, PERF_RECORD_SWITCH, 0, asks, true);
  due.pid = 0;
  return due;
}

void SideBand::end(unsigned cpu, const Due& due) const {
  for (const auto& [event, changes_begun, mapped_at] : due.owed) {
    const RingBuffer* ring = ring_of(event);
    wanted_[event].writers = std::max(0, wanted_[event].writers - 1);
    if (wanted_[event].changes_begun == changes_begun && !wanted_[event].is_unknown &&
        ring != nullptr && ring->mapped_at == mapped_at) {
      machine_.emit(
          cpu, record::SideBandDue{{machine_.events.root_of(event), due.type, due.pid}, due.since});
    }
  }
}

}  // namespace pmusim
