#pragma once

#include <optional>
#include <vector>

#include "harness/oracle/checks/violation.h"

namespace pmusim::checks {

// An overflow sends SIGTRAP or SIGIO where that was asked for, and no SIGTRAP comes without one.
// Signals merge, so one serves for all the overflows before it.
class Signals {
 public:
  void grow(std::size_t events) {
    listens_.resize(events);
    is_closing_.resize(events);
  }

  void on(Witness& witness, const record::Opened& opened);
  void on(Witness& witness, const record::Listening& asked);
  void on(Witness& witness, const record::Closing& closing);
  void on(Witness& witness, const record::Entered& entered);
  void on(Witness& witness, const record::PeriodEnded& ended);
  void on(Witness& witness, const record::MayHaveOverflowed& counted);
  void on(Witness& witness, const record::Sampled& sample);
  void on(Witness& witness, const record::Trapped& trap);
  void on(Witness& witness, const record::Notified& sent);
  void on(Witness& witness, const record::StepEnded& ended);

 private:
  // A sample can stay hidden for a while, so one that shows may be older than the listener.
  enum class Listener : std::uint8_t { none, fresh, had_overflow };

  void note_overflow(const Witness& witness, record::Event event);

  std::vector<Listener> listens_;
  std::vector<bool> is_closing_;
  std::uint64_t traps_earned_ = 0;
  bool has_switched_ = false;  // since the machine was last quiet
  std::optional<record::Event> owes_trap_;
  std::optional<record::Event> owes_sigio_;
};

}  // namespace pmusim::checks
