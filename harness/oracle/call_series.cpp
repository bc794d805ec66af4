#include "harness/oracle/call_series.h"

namespace pmusim {

void CallSeries::begin_call(bool is_about_single_events) {
  if (!is_about_single_events) {
    end();
  }
  state.may_go_on = is_about_single_events;
}

void CallSeries::note_new_event(EventIndex event) {
  if (machine_.events.size() > kManyEvents) {
    state.created.push_back(event);
  }
}

void CallSeries::begin_entry(unsigned cpu, record::Entry entry) {
  if (state.is_between_calls && state.cpu == cpu && entry == record::Entry::system_call) {
    state.is_between_calls = false;
    return;
  }
  const bool may_go_on = state.may_go_on;
  end();
  state.may_go_on = may_go_on;
  activity_.begin_entry(cpu, entry);
}

void CallSeries::end_entry(unsigned cpu, CodeLocation location, bool is_outermost, bool is_quiet) {
  if (is_outermost && state.cpu == cpu) {
    location.since = state.since;
    state.cpu.reset();
  }
  const std::size_t events = machine_.events.of_cpu(cpu).size() +
                             machine_.events.of_task(machine_.placement.task_on(cpu)).size();
  if (events > kManyEvents && state.may_go_on && is_quiet &&
      location.entry == record::Entry::system_call) {
    state.cpu = cpu;
    state.since = location.since;
    state.is_between_calls = true;
    for (const EventIndex event : state.created) {
      if (machine_.is_on(*state.cpu, event)) {
        wanted_.set_scheduling(event, wanted_[event].is_placed, true);
      }
    }
  } else {
    activity_.end_entry(cpu, location, is_outermost, is_quiet);
    excuses_.end_entry(cpu, location, activity_.has_entry_under_way());
  }
  if (is_quiet) {
    state.created.clear();
  }
}

void CallSeries::catch_up_on(std::span<const EventIndex> events) {
  for (std::size_t index = 0; state.is_between_calls && index < events.size(); ++index) {
    for (const EventIndex event : {machine_.events[events[index]].leader, events[index]}) {
      if (machine_.is_on(*state.cpu, event)) {
        activity_.note_scheduling(event, *state.cpu, state.since, true);
        excuses_.note_throttling(event, *state.cpu, state.since);
      }
    }
  }
}

}  // namespace pmusim
