#include "harness/oracle/auditor.h"

#include "harness/records/excess.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

// As for `:G` or `:h`. The driver is free to leave such an event's counter stopped.
bool counts_in_no_ring(const Ledger::Account& account) {
  return account.asked && !account.asked->user && !account.asked->kernel;
}

}  // namespace

Auditor::Auditor(const Rig& rig, Demand& demand, Ledger& ledger)
    : rig_(rig), demand_(demand), ledger_(ledger), openings_(rig.setup.scenario.cpu_count) {}

bool Auditor::is_counter_event(EventIndex event) const {
  const record::EventFacts& facts = rig_.facts(event);
  return facts.source == record::EventFacts::Source::counter && !facts.is_rdt;
}

// Allowance "shared-resched": another CPU's driver code may rightly have such a counter stopped.
bool Auditor::has_shared_counter(EventIndex event) const {
  return is_counter_event(event) && demand_.is_shared(event);
}

record::Worked Auditor::describe(EventIndex event, unsigned cpu) const {
  const Ledger::Account& account = ledger_.account(event);
  record::Worked worked{.event = event,
                        .leader = demand_.state.wishes[event].leader,
                        .stretch = rig_.now(),
                        .was_running = account.is_running};
  if (!account.is_running) {
    worked.is_excused = ledger_.status_of(event).crowded_out != 0 || ledger_.is_throttled(event);
  } else if (rig_.facts(event).is_sampling && rig_.platform.pmis_in_flight(cpu) == 0) {
    const model::CounterView counter = rig_.platform.counter(*account.counter);
    if (!counter.pebs_armed && !counter.assist_pending) {
      worked.distance = counter.until_wrap;
    }
  }
  return worked;
}

void Auditor::begin_work(unsigned cpu, bool is_quiet) {
  openings_[cpu].clear();
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    // An event that the driver may stop unasked still has to be re-armed while its counter runs.
    const Demand::Wish& wish = demand_.state.wishes[event];
    const bool runs_unasked = wish.is_unknown && wish.is_enabled && wish.changes_under_way == 0 &&
                              rig_.facts(event).is_sampling && ledger_.account(event).is_running;
    if (is_counter_event(event) && (demand_.is_surely_on(event) || runs_unasked) &&
        !counts_in_no_ring(ledger_.account(event)) && demand_.sees(event, cpu) &&
        (is_quiet || !has_shared_counter(event))) {
      openings_[cpu].push_back(
          {describe(event, cpu), ledger_.age(event), demand_.state.wishes[event].changes_begun});
    }
  });
}

void Auditor::end_work(unsigned cpu, const model::Work& work, model::Cycle cycles) {
  ledger_.traffic.catch_up(cpu);
  if (work.passes_ring_filter) {
    // Injected work opens nothing, but a run that was abandoned may have left something open.
    openings_[cpu].clear();
  }
  for (Opening& opening : openings_[cpu]) {
    record::Worked& worked = opening.worked;
    const std::optional<model::Selector>& asked = ledger_.account(worked.event).asked;
    if (!asked || demand_.state.wishes[worked.event].changes_begun != opening.changes_begun) {
      continue;
    }
    worked.wanted =
        model::increments(rig_.setup.profile, *asked, work, cycles, rig_.setup.core_types[cpu]);
    // The hardware shares out the slots, so a metric cannot get all that a step asks for.
    worked.wanted = ledger_.account(worked.event).metric && worked.was_running ? 0 : worked.wanted;
    // Whether the first cycle is an edge depends on the work before.
    worked.wanted -= asked->edge && worked.wanted > 0 ? 1 : 0;
    worked.counted = ledger_.age(worked.event) - opening.age;
    rig_.emit(cpu, worked);
  }
  openings_[cpu].clear();
}

void Auditor::note_missed_step(EventIndex event, unsigned cpu) {
  bool should_count_here = false;
  demand_.for_each_event_on(cpu, [&](EventIndex here) { should_count_here |= here == event; });
  if (should_count_here && demand_.is_surely_on(event) && demand_.sees(event, cpu) &&
      !ledger_.account(event).is_running && !counts_in_no_ring(ledger_.account(event)) &&
      !(has_shared_counter(event) && demand_.state.wishes[event].is_in_flux)) {
    record::Worked worked = describe(event, cpu);
    worked.wanted = 1;
    rig_.emit(cpu, worked);
  }
}

void Auditor::begin_entry(unsigned cpu) {
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    demand_.set_scheduling(event, demand_.state.wishes[event].is_placed, true);
    ++ledger_.state.accounts[event].entries;
    if (has_shared_counter(event)) {
      for (std::vector<Opening>& openings : openings_) {
        std::erase_if(openings, [&](const Opening& each) { return each.worked.event == event; });
      }
    }
  });
}

void Auditor::end_entry(unsigned cpu, model::Cycle since, bool is_quiet) {
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    bool is_placed = demand_.sees(event, cpu);
    if (!ledger_.account(event).is_running && demand_.is_maybe_on(event)) {
      const pmusim_event_status status = ledger_.status_of(event);
      Demand::Wish& leader = demand_.state.wishes[demand_.state.wishes[event].leader];
      is_placed = is_placed && status.crowded_out == 0;
      // A pinned group that does not fit stops for good, and so does its enabled time.
      leader.is_unknown |= status.crowded_out != 0 && rig_.event(event).attributes.attr.pinned != 0;
      ledger_.state.accounts[event].was_throttled |= status.throttled != 0;
      if (rig_.facts(event).is_sampling && is_counter_event(event)) {
        rig_.emit(cpu, record::Withdrawn{event, since, status.throttled != 0});
      }
    }
    demand_.set_scheduling(event, is_placed, !is_quiet && has_shared_counter(event));
  });
}

void Auditor::note_throttling(unsigned cpu) {
  const auto note_stop = [&](EventIndex event) {
    if (!ledger_.account(event).is_running && demand_.is_maybe_on(event) &&
        ledger_.is_throttled(event)) {
      ledger_.state.accounts[event].was_throttled = true;
      rig_.emit(cpu, record::Withdrawn{event, rig_.now(), true});
    } else if (!ledger_.account(event).is_running && demand_.state.wishes[event].is_unknown &&
               is_counter_event(event)) {
      rig_.emit(cpu, record::Withdrawn{event, rig_.now(), false});  // a REFRESH has run out
    }
  };
  demand_.for_each_event_on(cpu, note_stop);
  // In the middle of a switch, the task that leaves may still have its events here.
  const Placement& placement = demand_.state.placement;
  if (const TaskIndex previous = placement.previous_task_on(cpu);
      previous != placement.task_on(cpu)) {
    for (const EventIndex event : demand_.events_of_task(previous)) {
      if (ledger_.status_of(event).cpu == static_cast<int>(cpu)) {
        note_stop(event);
      }
    }
  }
}

void Auditor::note_stops(std::span<const EventIndex> events, unsigned cpu, model::Cycle since) {
  for (const EventIndex event : events) {
    if (rig_.facts(event).is_sampling && !ledger_.account(event).is_running) {
      rig_.emit(cpu, record::Withdrawn{event, since, false});
    }
  }
}

void Auditor::settle(EventIndex event, unsigned cpu) {
  if (demand_.is_maybe_on(event)) {
    return;
  }
  const Ledger::Account& account = ledger_.account(event);
  if (!account.is_counted) {
    // Any count will do, and none calls for samples.
    rig_.emit(cpu, record::Settled{event, 0, {0, ledger_.truth(event).high}, 0});
  } else {
    // Allowance "throttled": a software occurrence in doubt may count and end a period unsampled.
    const record::EventFacts& facts = rig_.facts(event);
    const std::uint64_t unserved = facts.source == record::EventFacts::Source::software
                                       ? account.in_doubt * excess(facts.period, 1)
                                       : 0;
    rig_.emit(cpu,
              record::Settled{event, account.count, ledger_.truth(event),
                              excess(ledger_.total(event).low - account.seen_past_wrap, unserved)});
  }
}

void Auditor::find_strays(unsigned cpu) {
  if (!rig_.setup.scenario.has_driver()) {
    return;
  }
  for (const auto* list : {&ledger_.state.counters[cpu], &ledger_.state.counters.back()}) {
    for (const Ledger::Owned& entry : *list) {
      if (entry.is_running && !(entry.owner && demand_.is_maybe_on(*entry.owner))) {
        rig_.emit(cpu, record::Stray{entry.counter, entry.owner});
      }
    }
  }
}

}  // namespace pmusim
