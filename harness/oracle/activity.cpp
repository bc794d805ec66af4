#include "harness/oracle/activity.h"

#include <optional>

#include "harness/oracle/room.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

bool can_reschedule(record::Entry entry) {
  return entry != record::Entry::nmi && entry != record::Entry::user_code;
}

}  // namespace

// A metric has no counter of its own to stop.
bool Activity::excludes_mode_of(unsigned cpu, EventIndex event) const {
  const EventState& own = machine_.events[event];
  const perf_event_attr& attr = machine_.attr(own.metric ? own.leader : event);
  return (machine_.placement.guest(cpu).is_running ? attr.exclude_guest : attr.exclude_host) != 0 &&
         machine_.is_on_core(event);
}

// An event with `:h` counts in no ring, so the driver is free to leave its counter stopped.
bool Activity::may_stay_stopped(EventIndex event, unsigned cpu) const {
  const std::optional<model::Selector>& asked = machine_.events[event].asked;
  return (asked && !asked->user && !asked->kernel) ||
         (machine_.placement.guest(cpu).is_running && machine_.facts(event).precise_level > 0 &&
          !excludes_mode_of(cpu, event) && machine_.allowances.apply(Allowance::pebs_not_in_guest));
}

// Another CPU's driver code may rightly have such a counter stopped.
bool Activity::may_be_rescheduled_elsewhere(EventIndex event) const {
  return has_shared_counter(event) && machine_.allowances.apply(Allowance::shared_resched);
}

bool Activity::has_shared_counter(EventIndex event) const {
  return machine_.events.encoded(event).sharers > 1;
}

record::Worked Activity::describe(EventIndex event, unsigned cpu) const {
  const EventState& own = machine_.events[event];
  record::Worked worked{.event = event,
                        .leader = own.leader,
                        .stretch = machine_.now(),
                        .was_running = own.is_running};
  if (!own.is_running) {
    const bool is_crowded_out = machine_.attr(own.leader).pinned == 0
                                    ? machine_.status_of(event).crowded_out != 0
                                    : has_pinned_error(machine_, event);
    worked.is_excused = is_crowded_out || wanted_.is_throttled(event) ||
                        (machine_.facts(event).is_ibs() && machine_.awaits_pmi(cpu) &&
                         machine_.allowances.apply(Allowance::ibs_halts));
  } else if (machine_.facts(event).is_sampling && machine_.pmis_in_flight(cpu) == 0) {
    const model::CounterView counter = machine_.counter(*own.counter);
    if (!counter.pebs_armed && !counter.assist_pending) {
      worked.distance = counter.until_wrap;
    }
  }
  return worked;
}

void Activity::begin_work(unsigned cpu, bool is_quiet) {
  at_work_[cpu].clear();
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    // An event that the driver may stop unasked still has to be re-armed while its counter runs.
    const Wanted::Entry& own = wanted_[event];
    const bool runs_unasked = own.is_unknown && machine_.events[event].is_enabled &&
                              own.changes_under_way == 0 && machine_.facts(event).is_sampling &&
                              machine_.events[event].is_running;
    if (machine_.facts(event).has_counter() && (wanted_.is_surely_on(event) || runs_unasked) &&
        !may_stay_stopped(event, cpu) && wanted_.sees(event, cpu) &&
        (is_quiet || !may_be_rescheduled_elsewhere(event))) {
      at_work_[cpu].push_back({describe(event, cpu), ledger_.age(event),
                               wanted_[event].changes_begun, excludes_mode_of(cpu, event)});
    }
  });
}

void Activity::end_work(unsigned cpu, const model::Work& work, model::Cycle cycles) {
  if (work.passes_ring_filter) {
    // Injected work has no begin_work(), but a run that was abandoned may have left entries.
    at_work_[cpu].clear();
  }
  for (WorkStart& start : at_work_[cpu]) {
    record::Worked& worked = start.worked;
    const std::optional<model::Selector>& asked = machine_.events[worked.event].asked;
    if (!asked || wanted_[worked.event].changes_begun != start.changes_begun) {
      continue;
    }
    worked.counted = ledger_.age(worked.event) - start.age;
    if (start.is_excluded) {
      if (worked.counted > 0) {
        machine_.emit(cpu, record::Miscounted{worked.event, worked.counted,
                                              machine_.placement.guest(cpu).is_running});
      }
      continue;
    }
    worked.wanted = model::increments(machine_.setup.profile, *asked, work, cycles,
                                      machine_.setup.core_types[cpu]);
    // The hardware shares out the slots, so a metric cannot get all that a step asks for.
    worked.wanted = machine_.events[worked.event].metric && worked.was_running ? 0 : worked.wanted;
    // Whether the first cycle is an edge depends on the work before.
    if (asked->edge && worked.counted < worked.wanted &&
        machine_.allowances.apply(Allowance::first_edge)) {
      --worked.wanted;
    }
    machine_.emit(cpu, worked);
  }
  at_work_[cpu].clear();
}

void Activity::note_missed_step(unsigned cpu, EventIndex event) {
  if (machine_.is_on(cpu, event) && wanted_.is_surely_on(event) && wanted_.sees(event, cpu) &&
      !machine_.events[event].is_running && !may_stay_stopped(event, cpu) &&
      !excludes_mode_of(cpu, event) &&
      !(wanted_[event].is_in_flux && may_be_rescheduled_elsewhere(event))) {
    record::Worked worked = describe(event, cpu);
    worked.wanted = 1;
    machine_.emit(cpu, worked);
  }
}

void Activity::begin_entry(unsigned cpu, record::Entry entry) {
  // A nested entry counts too: an interrupt or a switch can bring events that were not here before.
  if (!can_reschedule(entry)) {
    return;
  }
  // It may restart what a timer that has not yet returned has throttled.
  if (entry == record::Entry::tick && entries_under_way_ > 1) {
    note_throttling(cpu);
  }
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    wanted_.set_scheduling(event, wanted_[event].is_placed, true);
    ++wanted_[event].entries;
    if (has_shared_counter(event)) {
      for (std::vector<WorkStart>& starts : at_work_) {
        std::erase_if(starts, [&](const WorkStart& each) {
          return each.worked.event == event && may_be_rescheduled_elsewhere(event);
        });
      }
    }
  });
}

void Activity::end_entry(unsigned cpu, const CodeLocation& ended, bool is_outermost,
                         bool is_quiet) {
  if (is_outermost && can_reschedule(ended.entry)) {
    machine_.for_each_event_on(cpu, [&](EventIndex event) {
      note_scheduling(event, cpu, ended.since, !is_quiet && has_shared_counter(event));
    });
  } else if (ended.entry == record::Entry::nmi) {
    note_throttling(cpu);
  } else if (ended.entry == record::Entry::timer) {
    note_throttling(cpu);
    // The next rotation may bring them back before the interrupted call returns.
    std::vector<EventIndex> crowded_out;
    machine_.for_each_event_on(cpu, [&](EventIndex event) {
      if (machine_.events[event].counter && machine_.status_of(event).crowded_out != 0) {
        crowded_out.push_back(event);
      }
    });
    note_stops(crowded_out, cpu, ended.since);
  }
}

void Activity::note_scheduling(EventIndex event, unsigned cpu, model::Cycle since,
                               bool is_in_flux) {
  bool is_placed = wanted_.sees(event, cpu);
  if (!machine_.events[event].is_running && wanted_.is_maybe_on(event)) {
    const pmusim_event_status status = machine_.status_of(event);
    Wanted::Entry& leader = wanted_[machine_.events[event].leader];
    is_placed = is_placed && status.crowded_out == 0;
    // A pinned group that does not fit stops for good, and so does its enabled time.
    leader.is_unknown |= machine_.attr(event).pinned != 0 && has_pinned_error(machine_, event);
    wanted_[event].was_throttled |= status.throttled != 0;
    if (machine_.facts(event).is_sampling && machine_.facts(event).has_counter()) {
      machine_.emit(cpu, record::Withdrawn{event, since, status.throttled != 0});
    }
  }
  wanted_.set_scheduling(event, is_placed, is_in_flux);
}

void Activity::note_throttling(unsigned cpu) {
  const auto note_stop = [&](EventIndex event) {
    if (machine_.events[event].is_running) {
      return;
    }
    if (wanted_.is_maybe_on(event) && wanted_.is_throttled(event)) {
      wanted_[event].was_throttled = true;
      machine_.emit(cpu, record::Withdrawn{event, machine_.now(), true});
    } else if (wanted_[event].is_unknown && machine_.facts(event).has_counter()) {
      machine_.emit(cpu, record::Withdrawn{event, machine_.now(), false});  // a REFRESH has run out
    }
  };
  machine_.for_each_event_on(cpu, note_stop);
  // In the middle of a switch, the task that leaves may still have its events here.
  const Placement& placement = machine_.placement;
  if (const TaskIndex previous = placement.previous_task_on(cpu);
      previous != placement.task_on(cpu)) {
    for (const EventIndex event : machine_.events.of_task(previous)) {
      if (machine_.status_of(event).cpu == static_cast<int>(cpu)) {
        note_stop(event);
      }
    }
  }
}

void Activity::note_stops(std::span<const EventIndex> events, unsigned cpu, model::Cycle since) {
  for (const EventIndex event : events) {
    if (machine_.facts(event).is_sampling && !machine_.events[event].is_running) {
      machine_.emit(cpu, record::Withdrawn{event, since, false});
    }
  }
}

void Activity::note_final_count(EventIndex event, unsigned cpu) {
  if (wanted_.is_maybe_on(event)) {
    return;
  }
  if (const std::optional<std::uint64_t> count = machine_.events[event].count) {
    machine_.emit(
        cpu, record::Settled{event, *count, ledger_.truth(event), ledger_.toward_periods(event),
                             entries_under_way_ > 0, ledger_.total(event).high});
  } else {
    // The driver keeps no count, so any will do, and none calls for samples.
    const record::Range truth = ledger_.truth(event);
    const bool is_any = machine_.allowances.apply(Allowance::no_count);
    machine_.emit(cpu, record::Settled{event, 0, {is_any ? 0 : truth.low, truth.high}, 0});
  }
}

void Activity::find_exposed_counters(unsigned cpu) {
  if (!machine_.allows_user_rdpmc(cpu) || !machine_.setup.scenario.uses_kernel()) {
    return;
  }
  const Placement& placement = machine_.placement;
  const TaskIndex task = placement.task_on(cpu);
  for (const CounterUse& use : machine_.counters[cpu]) {
    if (use.owner && !use.is_running && !use.written_in && use.counter.index < model::kIbsFetch &&
        placement[machine_.events[*use.owner].task.value_or(task)].process !=
            placement[task].process &&
        machine_.counter(use.counter).value != 0) {
      const std::string counter = record::counter_name(use.counter);
      machine_.emit(cpu, record::Exposed{record::Exposed::Kind::count, *use.owner, counter});
    }
  }
}

void Activity::find_stray_counters(unsigned cpu) {
  if (!machine_.setup.scenario.has_driver()) {
    return;
  }
  for (const auto* list : {&machine_.counters[cpu], &machine_.counters.back()}) {
    for (const CounterUse& use : *list) {
      if (use.is_running && !(use.owner && wanted_.is_maybe_on(*use.owner))) {
        machine_.emit(cpu, record::Stray{use.counter, use.owner});
      }
    }
  }
}

}  // namespace pmusim
