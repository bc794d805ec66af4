#pragma once

#include <vector>

#include "harness/oracle/checks/sample_matcher.h"

namespace pmusim::checks {

// A sample's task, CPU, times, period and read values are those of its cause.
class SampleFields {
 public:
  void set_cpus(unsigned cpus) { entry_pids_.resize(cpus); }
  void grow(std::size_t events) { periods_.resize(events); }

  void matched(Witness& witness, const record::Sampled& sample, const Cause& cause);

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::PeriodChanged& change);
  void on(Witness& witness, const record::LossReported& loss);
  void on(Witness& witness, const record::Entered& entered);

 private:
  struct Period {
    std::uint64_t fixed = 0;              // 0 in frequency mode
    bool is_new = false;                  // no sample has shown it yet
    std::optional<unsigned> changing_in;  // the step of a period ioctl that has not succeeded yet
    bool has_losses = false;
  };

  void check_period(Witness& witness, const record::Sampled& sample, const Cause& cause);

  std::vector<Period> periods_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entry_pids_;  // of each CPU's latest
};

}  // namespace pmusim::checks
