#pragma once

#include "harness/oracle/truth/truth.h"

namespace pmusim {

// cpu-clock and task-clock: the time for which the event should have been running.
class ClockTruth final : public Truth {
 public:
  record::Range total(const Of& of) const override {
    const record::Range time = of.wanted.nanoseconds(of.wanted[of.event].running);
    // A throttled clock stands still although it counts as running.
    return {of.wanted[of.event].was_throttled ? 0 : time.low, time.high};
  }
};

}  // namespace pmusim
