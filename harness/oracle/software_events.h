#pragma once

#include <map>
#include <variant>
#include <vector>

#include "harness/oracle/ledger.h"
#include "model/core/debug_registers.h"

namespace pmusim {

// Counts context switches, migrations, page faults and the hits of breakpoints, which have no
// counter to observe. An occurrence is in doubt from the beginning of the call that tells the
// driver of it to its end.
class SoftwareEvents {
 public:
  enum class Counted : std::uint8_t { no, maybe, surely };

  // A major or a minor fault also counts as a page fault.
  using Cause = std::variant<perf_sw_ids, model::MemoryAccess>;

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

  Occurrences begin(unsigned cpu, const Cause& cause);
  void end(const Occurrences& occurrences);
  void begin_migration(unsigned cpu);
  void note_swap(unsigned cpu, EventIndex leaving, EventIndex arriving);
  void end_migration(unsigned cpu);
  Occurrences begin_fault(unsigned cpu, const Cause& cause);  // or an access
  void end_fault(unsigned cpu, Occurrences occurrences);
  void note_move();  // of any task to another cgroup
  // A fault that is under way may yet find an event that has only just been created.
  void note_new_event(EventIndex event);
  void abandon() {
    faults_.clear();
    migrations_.clear();
  }

 private:
  void add_doubt(EventIndex event, const Cause& cause);
  bool counts(EventIndex event, const Cause& cause) const;
  Counted would_count(EventIndex event, unsigned cpu) const;
  bool awaits_scheduling(EventIndex event) const;
  std::uint64_t overflows_of_group(EventIndex event) const;

  const MachineView& machine_;
  Wanted& wanted_;
  Ledger& ledger_;
  std::map<unsigned, Occurrences> migrations_;  // under way, by CPU
  std::multimap<unsigned, Cause> faults_;       // likewise
};

}  // namespace pmusim
