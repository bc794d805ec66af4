#pragma once

#include <cstdint>
#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// The reader of a ring is woken once the data passes its watermark, or `wakeup_events` samples have
// come, and not much more often than that.
class Wakeups {
 public:
  void grow(std::size_t events) {
    rings_.resize(events);
    has_listened_.resize(events);
  }

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::Mapped& mapped);
  void on(Witness& witness, const record::Closing& closing);
  void on(Witness& witness, const record::Entered& entered);
  void on(Witness& witness, const record::HeadStored& store);
  void on(Witness& witness, const record::Sampled& sample);
  void on(Witness& witness, const record::Woken& woken);
  void on(Witness& witness, const record::Listening& asked);
  void on(Witness& witness, const record::Polled& poll);
  void on(Witness& witness, const record::StepEnded& ended);

 private:
  struct Ring {
    std::uint64_t watermark = 0;  // 0 while there is no ring
    std::uint64_t wakeup_events = 0;
    std::uint64_t head = 0;
    std::uint64_t samples = 0;
    std::uint64_t wakeups = 0;
    std::uint64_t head_at_wakeup = 0;
    std::uint64_t samples_at_wakeup = 0;
    std::uint64_t calls_at_mapping = 0;
    std::uint64_t head_when_quiet = 0;
    std::uint64_t head_at_poll = 0;
    bool is_written = false;  // since the end of the last step
  };

  std::vector<Ring> rings_;
  std::vector<bool> has_listened_;  // by event: for SIGIO
  std::vector<record::Event> written_;
  std::uint64_t calls_ = 0;
  std::uint64_t calls_when_quiet_ = 0;
};

}  // namespace pmusim::checks
