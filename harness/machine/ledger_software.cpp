// The truth of software events, which have no counter to observe.
#include <algorithm>

#include "harness/machine/ledger.h"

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
  const pmusim_event_status status = status_of(event);
  if (status.crowded_out != 0 || status.throttled != 0) {
    return Counted::no;
  }
  return demand_.is_surely_on(event) ? Counted::surely : Counted::maybe;
}

void Ledger::add_occurrence(EventIndex event, Counted counted) {
  state.accounts[event].age_at_start += counted != Counted::no ? 1 : 0;
  state.accounts[event].in_doubt += counted == Counted::maybe ? 1 : 0;
}

void Ledger::count_context_switch(unsigned cpu) {
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    if (selects(event, PERF_COUNT_SW_CONTEXT_SWITCHES, model::Ring::kernel)) {
      add_occurrence(event, would_count(event, cpu));
    }
  });
}

// Whether a group runs on the new CPU is up to the switch that is yet to come, if it has hardware
// events or is throttled.
void Ledger::count_migration(unsigned cpu) {
  const auto has_counter = [&](EventIndex member) {
    return rig_.facts(member).source == record::EventFacts::Source::counter;
  };
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    if (selects(event, PERF_COUNT_SW_CPU_MIGRATIONS, model::Ring::kernel)) {
      const bool is_open_question =
          demand_.is_maybe_on(event) &&
          (is_throttled(event) || std::ranges::any_of(demand_.group_of(event), has_counter));
      add_occurrence(event, is_open_question ? Counted::maybe : would_count(event, cpu));
    }
  });
}

// Until the driver has come to it, a fault is in doubt, and stays so if its event is switched.
void Ledger::count_page_fault(unsigned cpu, bool is_major,
                              const std::function<void()>& tell_driver) {
  struct InFlight {
    EventIndex event;
    std::uint64_t changes_begun;
    Counted counted;
  };
  const std::uint64_t kind =
      is_major ? PERF_COUNT_SW_PAGE_FAULTS_MAJ : PERF_COUNT_SW_PAGE_FAULTS_MIN;
  std::vector<InFlight> faults;
  demand_.for_each_event_on(cpu, [&](EventIndex event) {
    if (selects(event, PERF_COUNT_SW_PAGE_FAULTS, model::Ring::user) ||
        selects(event, kind, model::Ring::user)) {
      faults.push_back({event, demand_.state.wishes[event].changes_begun, would_count(event, cpu)});
      add_occurrence(event, Counted::maybe);
    }
  });
  tell_driver();
  for (const InFlight& fault : faults) {
    Account& own = state.accounts[fault.event];
    if (demand_.state.wishes[fault.event].changes_begun == fault.changes_begun &&
        own.in_doubt > 0) {
      --own.age_at_start;
      --own.in_doubt;
      add_occurrence(fault.event, fault.counted);
    }
  }
}

}  // namespace pmusim
