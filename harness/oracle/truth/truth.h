#pragma once

#include <cstdint>

#include "harness/oracle/wanted.h"
#include "harness/records/excess.h"

namespace pmusim {

// What one event has really counted. Each kind of event has a class of its own; see kinds.h.
class Truth {
 public:
  // The event, and all that a kind may look at.
  struct Of {
    const MachineView& machine;
    const Wanted& wanted;
    EventIndex event;
  };

  virtual ~Truth() = default;

  // What the count should be, were there no resets.
  virtual record::Range total(const Of& of) const = 0;
  // All the occurrences, even those that no driver could have seen. It never falls.
  virtual std::uint64_t age(const Of& /*of*/) const { return 0; }
  // How far total() reaches above the exact number, to allow for a driver's rounding.
  virtual std::uint64_t tolerance(const Of& /*of*/) const { return 0; }
  // The part of the total for which samples are surely due.
  virtual std::uint64_t toward_periods(const Of& of) const { return total(of).low; }
  // The total at which a call zeroed the count. It began at `since`, when the total was `before`.
  virtual record::Range total_at_reset(const Of& of, model::Cycle /*since*/,
                                       record::Range before) const {
    return {before.low, total(of).high};
  }
};

}  // namespace pmusim
