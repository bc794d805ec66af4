#pragma once

#include <string>
#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// Each record that is due is in its ring and says what happened, or the ring has reported a loss.
class SideBand {
 public:
  void on(Witness& witness, const record::SideBand& written);
  void on(Witness& witness, const record::LossReported& loss);
  void on(Witness& witness, const record::SideBandDue& due);
  void on(Witness& witness, const record::Closing& closing);
  void on(Witness& witness, const record::Mapped& mapped);
  void on(Witness& witness, const record::StepEnded& ended);

 private:
  struct Kept {
    record::Event event;
    std::uint32_t type;  // 0 for a loss
    std::uint32_t pid;
    std::string contents;
    record::Cycle cycle;  // when it was written, or since when it is due
  };

  void forget(record::Event event);
  void settle(Witness& witness, const Kept& due);

  // Both since the machine was last quiet. Another writer can hold the ring's head back until then.
  std::vector<Kept> written_;
  std::vector<Kept> due_;
};

}  // namespace pmusim::checks
