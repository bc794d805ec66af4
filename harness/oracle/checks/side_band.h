#pragma once

#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// Each record that is due about a task is in its ring, or the ring has reported a loss.
class SideBand {
 public:
  void on(Witness& witness, const record::SideBand& written);
  void on(Witness& witness, const record::LossReported& loss);
  void on(Witness& witness, const record::SideBandDue& due);
  void on(Witness& witness, const record::Closing& closing);
  void on(Witness& witness, const record::Mapped& mapped);
  void on(Witness& witness, const record::StepEnded& ended);

 private:
  struct Written {
    record::SideBand record;  // a loss has the type 0
    record::Cycle cycle;
  };

  void forget(record::Event event);

  // Both since the machine was last quiet. Another writer can hold the ring's head back until then.
  std::vector<Written> written_;
  std::vector<record::SideBandDue> due_;
};

}  // namespace pmusim::checks
