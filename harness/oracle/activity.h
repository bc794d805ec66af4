#pragma once

#include <span>
#include <vector>

#include "harness/machine/listener.h"
#include "harness/oracle/ledger.h"

namespace pmusim {

// Compares the events that are running with those that should be, at the moments when the two
// must agree, and tells the checks.
class Activity {
 public:
  Activity(const MachineView& machine, Wanted& wanted, const Ledger& ledger)
      : machine_(machine),
        wanted_(wanted),
        ledger_(ledger),
        at_work_(machine.setup.scenario.cpu_count) {}

  // As in ExecutionListener.
  void begin_work(unsigned cpu, bool is_quiet);
  void end_work(unsigned cpu, const model::Work& work, model::Cycle cycles);
  void note_missed_step(unsigned cpu, EventIndex event);
  void begin_entry(unsigned cpu, record::Entry entry);
  void end_entry(unsigned cpu, const CodeLocation& ended, bool is_outermost, bool is_quiet);

  // Of any CPU.
  void count_entry(record::Entry entry, int difference) {
    entries_under_way_ += difference;
    nmis_under_way_ += entry == record::Entry::nmi ? difference : 0;
  }
  bool has_nmi_under_way() const { return nmis_under_way_ > 0; }
  bool has_entry_under_way() const { return entries_under_way_ > 0; }
  void abandon() { entries_under_way_ = nmis_under_way_ = 0; }

  // What end_entry() does for each event. One that is in flux may still be rescheduled.
  void note_scheduling(EventIndex event, unsigned cpu, model::Cycle since, bool is_in_flux);
  // After a call or an interrupt that began at `since` and may have stopped these events.
  void note_stops(std::span<const EventIndex> events, unsigned cpu, model::Cycle since);
  void note_final_count(EventIndex event, unsigned cpu);  // if it is off
  void find_stray_counters(unsigned cpu);
  void find_exposed_counters(unsigned cpu);  // that hold what another task has counted

 private:
  struct WorkStart {
    record::Worked worked;
    std::uint64_t age;
    std::uint64_t changes_begun;
    bool is_excluded;
  };

  record::Worked describe(EventIndex event, unsigned cpu) const;
  bool excludes_mode_of(unsigned cpu, EventIndex event) const;
  bool may_stay_stopped(EventIndex event, unsigned cpu) const;
  bool may_be_rescheduled_elsewhere(EventIndex event) const;
  bool has_shared_counter(EventIndex event) const;
  void note_throttling(unsigned cpu);

  const MachineView& machine_;
  Wanted& wanted_;
  const Ledger& ledger_;
  std::vector<std::vector<WorkStart>> at_work_;  // by CPU: the events that should count its work
  int entries_under_way_ = 0;
  int nmis_under_way_ = 0;
};

}  // namespace pmusim
