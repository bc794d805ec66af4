#pragma once

#include "harness/oracle/truth/truth.h"

namespace pmusim {

// An event on a counter that never stops: what that has gained while the event should have run.
class FreeRunningTruth final : public Truth {
 public:
  record::Range total(const Of& of) const override {
    const record::Range gained = of.wanted.metered(of.event);
    const Wanted::Stopwatch& throttled = of.wanted[of.event].throttled;
    if (throttled.laps() == 0 || !of.machine.allowances.apply(Allowance::throttled_clock)) {
      return gained;
    }
    // Only energy can gain more than one in a cycle.
    const bool is_fast = is_energy(
        of.machine.events.encoded(of.event).free_counter.value_or(model::FreeCounter::tsc));
    return {is_fast ? 0 : excess(gained.low, throttled.elapsed(of.machine.now())), gained.high};
  }
};

}  // namespace pmusim
