#pragma once

#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// Every sample has a cause of its own.
class NoPhantom {
 public:
  void grow(std::size_t events) { software_.resize(events); }

  void unmatched(Witness& witness, const record::Sampled& sample);

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::PeriodChanged& change);
  void on(Witness& witness, const record::Sampled& sample);
  void on(Witness& witness, const record::Settled& settled);

 private:
  // A software event has no overflows to match, so its count bounds its samples.
  struct Tally {
    std::uint64_t period = 0;  // 0 if there is no bound
    std::uint64_t samples = 0;
  };

  std::vector<Tally> software_;
};

}  // namespace pmusim::checks
