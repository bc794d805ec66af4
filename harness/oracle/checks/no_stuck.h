#pragma once

#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// An event that is on counts and stays armed, and a counter that is nobody's stands still.
class NoStuck {
 public:
  void grow(std::size_t events) { periods_.resize(events); }

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::PeriodChanged& change);
  void on(Witness& witness, const record::Worked& worked);
  void on(Witness& witness, const record::Stray& stray);

 private:
  std::vector<std::uint64_t> periods_;  // 0 where it is not fixed
};

}  // namespace pmusim::checks
