#pragma once

#include <vector>

#include "harness/oracle/wanted.h"

namespace pmusim {

// Works out which events must get a record of what a call does to a task. An event is owed one if
// it has asked, is surely on for that task or CPU, and keeps its ring throughout the call.
class SideBand {
 public:
  struct Owed {
    EventIndex event;
    std::uint64_t changes_begun;  // by the end, if no other call switches the event
    model::Cycle mapped_at;
  };

  struct Due {
    std::uint32_t type;
    std::uint32_t pid;
    model::Cycle since;
    std::vector<Owed> owed;
  };

  using Asks = bool (*)(const perf_event_attr& attr);

  SideBand(const MachineView& machine, Wanted& wanted) : machine_(machine), wanted_(wanted) {}

  // `changes_task` if the call is itself a change to the task's events.
  Due begin(unsigned cpu, std::uint32_t type, TaskIndex task, Asks asks,
            bool changes_task = false) const;
  Due begin_switch(unsigned cpu) const;  // for the task that the CPU has now
  void end(unsigned cpu, const Due& due) const;

 private:
  const RingBuffer* ring_of(EventIndex event) const;

  const MachineView& machine_;
  Wanted& wanted_;
};

}  // namespace pmusim
