#include "harness/oracle/side_band.h"

#include <utility>

#include "harness/machine/events/side_band_format.h"
#include "harness/oracle/room.h"

namespace pmusim {

// Null unless its records can be seen.
const RingBuffer* SideBand::ring_of(EventIndex event) const {
  const EventState& owner = machine_.events[machine_.events.ring_owner(event)];
  const bool is_seen =
      owner.is_open() && machine_.events[machine_.events.root_of(event)].is_open() &&
      !owner.ring.mapped_by.empty() && owner.ring.size_bytes != 0 && !owner.ring.is_shared;
  return is_seen ? &owner.ring : nullptr;
}

SideBand::Due SideBand::begin(unsigned cpu, std::uint32_t type, TaskIndex task, const Asked& asked,
                              bool changes_task) const {
  Due due{type, Placement::pid(task), machine_.now()};
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    const Event& written = machine_.event(event);
    std::optional<std::string> contents = asked(written);
    // An uncore event is on one CPU of those that it counts for.
    if (contents && wanted_.is_surely_on(event) && wanted_.sees(event, cpu) &&
        machine_.events.encoded(event).sharers == 1 && ring_of(event) != nullptr) {
      const bool is_changed =
          changes_task && (written.task || (written.cgroup && type == PERF_RECORD_SWITCH));
      due.owed.push_back({event, wanted_[event].changes_begun + (is_changed ? 1 : 0),
                          ring_of(event)->mapped_at, std::move(*contents)});
    }
  });
  return due;
}

SideBand::Due SideBand::begin_switch(unsigned cpu, bool is_out, TaskIndex other) const {
  const auto asked = [=](const Event& event) -> std::optional<std::string> {
    if (event.attributes.attr.context_switch == 0) {
      return std::nullopt;
    }
    return contents_of_switch(is_out,
                              event.task ? std::nullopt : std::optional(Placement::pid(other)));
  };
  Due due = begin(cpu, PERF_RECORD_SWITCH, 0, asked, true);
  due.pid = 0;
  return due;
}

void SideBand::end(unsigned cpu, const Due& due) const {
  for (const auto& [event, changes_begun, mapped_at, contents] : due.owed) {
    const RingBuffer* ring = ring_of(event);
    if (wanted_[event].changes_begun == changes_begun && !wanted_[event].is_unknown &&
        ring != nullptr && ring->mapped_at == mapped_at && !has_pinned_error(machine_, event)) {
      machine_.emit(
          cpu, record::SideBandDue{{machine_.events.root_of(event), due.type, due.pid, contents},
                                   due.since});
    }
  }
}

void SideBand::end_named(unsigned cpu, const Due& due, bool has_met_failure) const {
  if (!has_met_failure || due.owed.empty() ||
      !machine_.allowances.apply(Allowance::nameless_mapping)) {
    end(cpu, due);
  }
}

void SideBand::note_due(unsigned cpu, EventIndex event, std::uint32_t type,
                        model::Cycle since) const {
  if (const RingBuffer* ring = ring_of(event);
      ring != nullptr && ring->mapped_at < since && machine_.setup.scenario.uses_kernel()) {
    machine_.emit(cpu, record::SideBandDue{{machine_.events.root_of(event), type}, 0});
  }
}

}  // namespace pmusim
