#pragma once

#include <span>
#include <vector>

#include "harness/oracle/demand.h"
#include "harness/oracle/ledger.h"
#include "model/core/work.h"

namespace pmusim {

// Lays the two ledgers side by side, at the moments when they can be compared, for the checks.
class Auditor {
 public:
  Auditor(const Rig& rig, Demand& demand, Ledger& ledger);

  void begin_work(unsigned cpu, bool is_quiet);  // quiet: no CPU is in driver code
  void end_work(unsigned cpu, const model::Work& work, model::Cycle cycles);
  // A step needed the event's counter and found it stopped.
  void note_missed_step(EventIndex event, unsigned cpu);

  // Around a CPU's outermost system call or interrupt.
  void begin_entry(unsigned cpu);
  void end_entry(unsigned cpu, model::Cycle since, bool is_quiet);
  // After an NMI, or a timer inside another entry.
  void note_throttling(unsigned cpu);

  // After a step that may have stopped these events.
  void note_stops(std::span<const EventIndex> events, unsigned cpu, model::Cycle since);
  void settle(EventIndex event, unsigned cpu);
  void find_strays(unsigned cpu);

 private:
  struct Opening {
    record::Worked worked;
    std::uint64_t age;
    std::uint64_t changes_begun;
  };

  record::Worked describe(EventIndex event, unsigned cpu) const;
  bool is_counter_event(EventIndex event) const;
  bool has_shared_counter(EventIndex event) const;

  const Rig& rig_;
  Demand& demand_;
  Ledger& ledger_;
  std::vector<std::vector<Opening>> openings_;  // for each CPU, while it works
};

}  // namespace pmusim
