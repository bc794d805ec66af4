#pragma once

#include "harness/machine/effect.h"
#include "harness/machine/steps/workload.h"

namespace pmusim {

// Tells whether a step in `do` does anything, so that a race that never happens is no pass.
class StepEffects {
 public:
  StepEffects(Machine& machine, Workload& workload) : machine_(machine), workload_(workload) {}

  // Of a step that is about to run. One that only looks or prepares, such as `expect`, neither
  // acts nor is idle.
  Effect of(const Step& step, WorkTarget target) const;
  // Whether a `count` among these steps would be counted just now.
  bool would_count(const std::vector<Step>& steps) const;

 private:
  bool is_counted(EventIndex event) const;
  Effect of_count(const step::Count& count) const;
  Effect of_fill(const step::FillPebs& fill, unsigned cpu) const;
  Effect of_pmi(const step::Pmi& pmi, unsigned cpu) const;

  Machine& machine_;
  Workload& workload_;
};

}  // namespace pmusim
