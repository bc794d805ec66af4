#pragma once

#include <systemc>

#include "model/core/work.h"

namespace pmusim::model {

// One CPU's piece of work, as a shared unit keeps it.
struct Feed {
  Cycle pattern_cycle(Cycle now) const { return work.phase + (now - start); }

  unsigned cpu = 0;
  Cycle start = 0;
  Cycle end = 0;
  Work work;
};

// How counters that several CPUs share learn what each CPU does.
class WorkFeed : public virtual sc_core::sc_interface {
 public:
  virtual void start_feed(unsigned cpu, const Work& work, Cycle start, Cycle end) = 0;
  virtual void stop_feed(unsigned cpu, Cycle at) = 0;
};

}  // namespace pmusim::model
