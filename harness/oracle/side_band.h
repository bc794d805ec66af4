#pragma once

#include <functional>
#include <optional>
#include <string>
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
    std::string contents;
  };

  struct Due {
    std::uint32_t type;
    std::uint32_t pid;
    model::Cycle since;
    std::vector<Owed> owed;
  };

  // What the event's record is to say, or nothing if it has asked for none.
  using Asked = std::function<std::optional<std::string>(const Event& event)>;

  SideBand(const MachineView& machine, const Wanted& wanted) : machine_(machine), wanted_(wanted) {}

  // `changes_task` if the call is itself a change to the task's events.
  Due begin(unsigned cpu, std::uint32_t type, TaskIndex task, const Asked& asked,
            bool changes_task = false) const;
  Due begin_switch(unsigned cpu, bool is_out, TaskIndex other) const;  // for the CPU's task
  void end(unsigned cpu, const Due& due) const;
  // For records with a path, which the kernel allocates memory for.
  void end_named(unsigned cpu, const Due& due, bool has_met_failure) const;
  // For a record that this step has had to write, if the ring was there by `since`.
  void note_due(unsigned cpu, EventIndex event, std::uint32_t type, model::Cycle since) const;

 private:
  const RingBuffer* ring_of(EventIndex event) const;

  const MachineView& machine_;
  const Wanted& wanted_;
};

}  // namespace pmusim
