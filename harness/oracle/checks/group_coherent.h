#pragma once

#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// The enabled members of a group count together or not at all.
class GroupCoherent {
 public:
  void grow(std::size_t events) { firsts_.resize(events); }

  void on(Witness& witness, const record::Worked& worked);

 private:
  std::vector<std::optional<record::Worked>> firsts_;  // by leader: its group's first in a stretch
};

}  // namespace pmusim::checks
