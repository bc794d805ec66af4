#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// While one step does steady work, an event in frequency mode, or a clock, takes about as many
// samples as it has asked for.
class SampleRate {
 public:
  void grow(std::size_t events) { events_.resize(events); }

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::Mapped& mapped);
  void on(Witness& witness, const record::StepBegan& step);
  void on(Witness& witness, const record::PeriodChanged& change);
  void on(Witness& witness, const record::Armed& armed);
  void on(Witness& witness, const record::PeriodEnded& ended);
  void on(Witness& witness, const record::Entered& entered);
  void on(Witness& witness, const record::Left& left);
  void on(Witness& witness, const record::Sampled& sample);
  void on(Witness& witness, const record::LossReported& loss);
  void on(Witness& witness, const record::Throttled& throttled);
  void on(Witness& witness, const record::Ticked& ticked);

 private:
  struct Tally {
    double per_second = 0;  // as asked; 0 if it is not known
    bool has_ring = false;
    bool is_at_floor = false;
    std::uint64_t changed_in = 0;  // the record of the top-level step that last set the period
    // Since the last tick.
    std::uint64_t tick = 0;  // its record; 0 if the work has not been steady since
    record::Cycle cycle = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t occurrences = 0;
    // Of the work that has been steady.
    std::uint64_t ticks = 0;
    std::uint64_t in_first_tick = 0;  // occurrences
    // Of the ticks that are being measured.
    std::uint64_t window = 0;
    std::uint64_t samples = 0;
  };

  bool is_steady(const Witness& witness, const Tally& tally, const record::Ticked& ticked) const;
  void measure(Witness& witness, record::Event event);

  std::uint64_t last_step_ = 0;  // these are records too
  std::uint64_t last_top_step_ = 0;
  std::optional<record::Cycle> overflowed_at_;  // the first since the last NMI
  record::Cycle longest_skid_ = 0;
  unsigned calls_ = 0;  // under way
  std::vector<Tally> events_;
};

}  // namespace pmusim::checks
