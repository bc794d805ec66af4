// The truth of software events, which have no counter to observe.
#include <algorithm>

#include "harness/oracle/ledger.h"

namespace pmusim {

bool Ledger::selects(EventIndex event, std::uint64_t config, model::Ring ring) const {
  const perf_event_attr& attr = rig_.event(event).attributes.attr;
  return rig_.facts(event).source == record::EventFacts::Source::software &&
         attr.config == config &&
         (ring == model::Ring::user ? attr.exclude_user : attr.exclude_kernel) == 0;
}

Ledger::Counted Ledger::would_count(EventIndex event, unsigned cpu) const {
  if (!demand_.is_maybe_on(event) || !demand_.sees(event, cpu)) {
    return Counted::no;
  }
  if (status_of(event).crowded_out != 0 || is_throttled(event)) {
    return Counted::no;
  }
  return demand_.is_surely_on(event) ? Counted::surely : Counted::maybe;
}

void Ledger::add_occurrence(EventIndex event, Counted counted) {
  state.accounts[event].age_at_start += counted != Counted::no ? 1 : 0;
  state.accounts[event].in_doubt += counted == Counted::maybe ? 1 : 0;
}

std::uint64_t Ledger::overflows_of_group(EventIndex event) const {
  std::uint64_t overflows = 0;
  for (const EventIndex member : demand_.group_of(event)) {
    overflows += account(member).overflows;
  }
  return overflows;
}

// An occurrence is in doubt until the driver has come to it.
Ledger::InFlight Ledger::launch(EventIndex event, Counted counted, bool is_task_switch) {
  add_occurrence(event, Counted::maybe);
  state.accounts[event].was_throttled = false;
  const std::uint64_t own_change = is_task_switch && rig_.event(event).task ? 1 : 0;
  return {event,
          counted,
          demand_.state.wishes[event].changes_begun + own_change,
          is_throttled(event),
          overflows_of_group(event),
          account(event).entries};
}

// It stays so if its event was switched, throttled or restarted meanwhile.
void Ledger::settle(const std::vector<InFlight>& occurrences) {
  for (const InFlight& occurrence : occurrences) {
    const EventIndex event = occurrence.event;
    Account& own = state.accounts[event];
    if (demand_.state.wishes[event].changes_begun != occurrence.changes_begun ||
        own.in_doubt == 0) {
      continue;
    }
    // An overflow in a group that was throttled tells of a restart in between. After one by an
    // interrupt, the occurrence itself may have throttled it again.
    const bool is_as_it_was = occurrence.was_throttled
                                  ? is_throttled(event) &&
                                        overflows_of_group(event) == occurrence.overflows &&
                                        own.entries <= occurrence.entries + 1
                                  : !is_throttled(event) && !own.was_throttled;
    if (is_as_it_was) {
      --own.age_at_start;
      --own.in_doubt;
      add_occurrence(event, occurrence.counted);
    }
  }
}

void Ledger::count_context_switch(unsigned cpu, const std::function<void()>& tell_driver) {
  std::vector<InFlight> switches;
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    if (selects(event, PERF_COUNT_SW_CONTEXT_SWITCHES, model::Ring::kernel)) {
      switches.push_back(launch(event, would_count(event, cpu), true));
    }
  });
  tell_driver();
  settle(switches);
}

// Whether a group runs on the new CPU is up to the switch that is yet to come, if it has hardware
// events or is throttled.
void Ledger::count_migration(unsigned cpu, const std::function<void()>& tell_driver) {
  const auto has_counter = [&](EventIndex member) {
    return rig_.facts(member).source == record::EventFacts::Source::counter;
  };
  std::vector<InFlight> migrations;
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    if (selects(event, PERF_COUNT_SW_CPU_MIGRATIONS, model::Ring::kernel)) {
      const bool is_open_question =
          demand_.is_maybe_on(event) &&
          (is_throttled(event) || std::ranges::any_of(demand_.group_of(event), has_counter));
      migrations.push_back(
          launch(event, is_open_question ? Counted::maybe : would_count(event, cpu), true));
    }
  });
  tell_driver();
  settle(migrations);
}

void Ledger::count_page_fault(unsigned cpu, bool is_major,
                              const std::function<void()>& tell_driver) {
  const std::uint64_t kind =
      is_major ? PERF_COUNT_SW_PAGE_FAULTS_MAJ : PERF_COUNT_SW_PAGE_FAULTS_MIN;
  std::vector<InFlight> faults;
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    if (selects(event, PERF_COUNT_SW_PAGE_FAULTS, model::Ring::user) ||
        selects(event, kind, model::Ring::user)) {
      faults.push_back(launch(event, would_count(event, cpu), false));
    }
  });
  tell_driver();
  // A fault can be interrupted, so multiplexing may have come first.
  std::erase_if(faults, [&](const InFlight& fault) {
    return would_count(fault.event, cpu) != fault.counted;
  });
  settle(faults);
}

}  // namespace pmusim
