#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/records/records.h"

namespace pmusim {

class MachineView;

// Notices a run that misuses perf or the hardware. No driver could pass it, so its failure would
// prove nothing.
class Misuse {
 public:
  explicit Misuse(const MachineView& machine);

  void take(const record::Stamp& stamp, const record::Record& record);
  std::string_view reason() const { return reason_; }  // empty if there is none

 private:
  bool runs_where_it_counts(record::Event index, unsigned cpu) const;
  void check_pmi_delay(model::Cycle now);
  void follow(model::Cycle now, const record::Happened& happened);
  bool is_any_pmi_in_flight() const;

  const MachineView* machine_;
  std::vector<std::uint32_t> readers_;      // for each CPU, the pid that last ran user code
  std::optional<model::Cycle> pmi_raised_;  // the oldest that is on its way
  bool has_metrics_ = false;                // PERF_METRICS has been set up
  std::string_view reason_;
};

}  // namespace pmusim
