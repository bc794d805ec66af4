#pragma once

#include <map>
#include <vector>

#include "harness/oracle/ledger.h"

namespace pmusim {

// Counts context switches, migrations and page faults, which have no counter to observe. An
// occurrence is in doubt from the beginning of the call that tells the driver of it to its end.
class SoftwareEvents {
 public:
  enum class Counted : std::uint8_t { no, maybe, surely };

  // One event's state when the call began.
  struct Occurrence {
    EventIndex event;
    Counted counted;
    std::uint64_t changes_begun;  // by the end, if no other call switches the event
    bool was_throttled;
    std::uint64_t overflows;  // of its group
    std::uint64_t entries;
  };
  using Occurrences = std::vector<Occurrence>;

  SoftwareEvents(const MachineView& machine, Wanted& wanted, Ledger& ledger)
      : machine_(machine), wanted_(wanted), ledger_(ledger) {}

  // `config` is a PERF_COUNT_SW_*. A major or a minor fault also counts as a page fault.
  Occurrences begin(unsigned cpu, std::uint64_t config);
  void end(const Occurrences& occurrences);
  void begin_migration(unsigned cpu);
  void note_swap(unsigned cpu, EventIndex leaving, EventIndex arriving);
  void end_migration(unsigned cpu);
  Occurrences begin_fault(unsigned cpu, std::uint64_t config);
  void end_fault(unsigned cpu, Occurrences occurrences);
  // A fault that is under way may yet find an event that has only just been created.
  void note_new_event(EventIndex event);
  void abandon() {
    faults_.clear();
    migrations_.clear();
  }

 private:
  bool counts(EventIndex event, std::uint64_t config) const;
  Counted would_count(EventIndex event, unsigned cpu) const;
  bool awaits_scheduling(EventIndex event) const;
  std::uint64_t overflows_of_group(EventIndex event) const;

  const MachineView& machine_;
  Wanted& wanted_;
  Ledger& ledger_;
  std::map<unsigned, Occurrences> migrations_;     // under way, by CPU
  std::multimap<unsigned, std::uint64_t> faults_;  // the `config` of those under way, by CPU
};

}  // namespace pmusim
