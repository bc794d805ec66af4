#include "harness/oracle/traces.h"

#include <algorithm>

#include "harness/machine/events/rings.h"

namespace pmusim {

void Traces::end_work(unsigned cpu, const model::Work& work) const {
  const model::BranchTrail trail = machine_.branches(cpu);
  for (std::size_t event = 0; trail.end > trail.begin && event < machine_.events.size(); ++event) {
    const perf_event_attr& attr = machine_.attr(event);
    const record::EventFacts& facts = machine_.facts(event);
    if (!facts.is_trace() || !wanted_.is_maybe_on(event) ||
        (trail.ring == model::Ring::user ? attr.exclude_user : attr.exclude_kernel) != 0) {
      continue;
    }
    // In the middle of a switch, the task that leaves may still have it here.
    if (machine_.is_on(cpu, event) ? !wanted_.sees(event, cpu)
                                   : wanted_[event].changes_under_way == 0) {
      continue;
    }
    const bool can_be_seen = facts.has_aux_area || (attr.sample_type & PERF_SAMPLE_IP) != 0;
    const bool are_due = can_be_seen && !work.passes_ring_filter && wanted_.is_surely_on(event) &&
                         machine_.status_of(event).crowded_out == 0 && !wanted_.is_throttled(event);
    machine_.emit(cpu, record::BranchesTaken{static_cast<EventIndex>(event), trail.stream.code,
                                             trail.begin, trail.end, are_due});
  }
}

void Traces::note_late_pmi(unsigned cpu) {
  for (std::size_t event = 0; event < machine_.events.size(); ++event) {
    if (machine_.facts(event).is_trace() &&
        machine_.status_of(event).cpu == static_cast<int>(cpu) &&
        wanted_.lose_track(event, Allowance::trace_full)) {
      // The hardware may write a piece of work's branches after it has ended.
      machine_.emit(cpu, record::TraceCut{static_cast<EventIndex>(event)});
    }
  }
}

// The driver wants a margin of about a page, and may skip as much to get it in one piece.
void Traces::note_unread_areas(unsigned cpu) {
  constexpr std::uint64_t kPagesOfMargin = 2;
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    const AuxArea& aux = machine_.events[event].ring.aux;
    if (aux.head != aux.tail && !wanted_[event].is_unknown &&
        aux.head - aux.tail + kPagesOfMargin * Rings::kPageBytes >
            aux.pages->size() * Rings::kPageBytes) {
      wanted_.lose_track(event, Allowance::trace_full);
    }
  });
}

}  // namespace pmusim
