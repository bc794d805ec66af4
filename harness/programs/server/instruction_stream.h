#pragma once

#include <cstdint>
#include <vector>

#include "harness/machine/view.h"
#include "harness/programs/protocol/message.h"

namespace pmusim::capi {

// Turns a real program's instructions into the model's work. Each takes one cycle. Instructions and
// branches are the program's own, and every other event follows a rate that docs/exec.md states.
class InstructionStream {
 public:
  explicit InstructionStream(const MachineView& machine);

  // The last occurrence of each event falls in the last cycle, which is where the program stopped
  // if that occurrence overflows a counter.
  model::Work next(unsigned cpu, std::uint64_t instructions, std::uint64_t branches);
  // `interrupt` is the cycle of the CPU's next tick or timer.
  Outlook outlook(unsigned cpu, model::Cycle interrupt) const;

 private:
  struct Rate {
    model::Signal signal;
    std::uint64_t in_a_thousand;  // instructions
  };

  std::uint64_t rate_of(model::Signal signal) const;
  std::uint64_t instructions_until(unsigned cpu, const model::Selector& selector,
                                   std::uint64_t increments) const;

  const MachineView& machine_;
  std::optional<model::Signal> branches_;
  std::vector<Rate> rates_;
  std::uint64_t retired_ = 0;
};

}  // namespace pmusim::capi
