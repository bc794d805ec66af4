#pragma once

#include <deque>
#include <map>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// A trace holds the branches that were taken while its event was on, in their order, and no others.
class BranchTrace {
 public:
  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::BranchesTaken& taken);
  void on(Witness& witness, const record::BranchTraced& branch);
  void on(Witness& witness, const record::LossReported& loss);
  void on(Witness& /*witness*/, const record::TraceCut& cut) { forgive(cut.event); }
  void on(Witness& witness, const record::Closing& closing);
  void on(Witness& witness, const record::Settled& settled);

 private:
  void forgive(record::Event event);

  // What has been taken and is yet to be seen.
  std::map<record::Event, std::deque<record::BranchesTaken>> awaited_;
};

}  // namespace pmusim::checks
