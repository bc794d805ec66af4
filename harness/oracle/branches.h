#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/machine/view.h"
#include "harness/oracle/wanted.h"

namespace pmusim {

// Which of the branches that were taken an event's next sample must hold.
class Branches {
 public:
  // Both say from which of a task's branches on nothing may have cleared or frozen the records.
  struct State {
    std::vector<std::optional<std::uint64_t>> of_cpus;    // since it was last in driver code
    std::vector<std::optional<std::uint64_t>> of_stacks;  // by event; a switch keeps a call stack
  };

  Branches(const MachineView& machine, const Wanted& wanted) : machine_(machine), wanted_(wanted) {}

  void begin_work(unsigned cpu);
  void end_injected_work(unsigned cpu);
  void note_stopped_events(unsigned cpu);  // one that its task runs without loses its call stack
  void forget_latest(unsigned cpu);        // the records may no longer end with the task's branches
  void forget_call_stacks() { state.of_stacks.clear(); }
  // The newest first. They last until the next call.
  std::span<const model::Branch> due_for(EventIndex event, unsigned cpu);

  State state;

 private:
  std::span<const model::Branch> recorded_for(EventIndex event, unsigned cpu);
  void add_open_calls(const model::BranchTrail& trail, std::uint64_t since);

  const MachineView& machine_;
  const Wanted& wanted_;
  std::vector<model::Branch> due_;
};

}  // namespace pmusim
