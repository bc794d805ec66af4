#pragma once

#include <algorithm>
#include <compare>
#include <systemc>
#include <vector>

#include "model/core/types.h"

namespace pmusim::model {

// Wakes modules at the cycles they ask for, in the order in which their timers were made. One
// SystemC time unit is one cycle, unless the owner has a clock of its own.
//
// Most wake-ups are moved before they come, and SystemC keeps a cancelled notification until its
// time has passed. So they wait in an agenda here, and SystemC hears only of those it will reach.
class Timebase : public sc_core::sc_module {
 public:
  struct Entry {
    Cycle cycle = kNever;
    unsigned timer = 0;

    auto operator<=>(const Entry&) const = default;
  };

  struct State {
    Cycle now = 0;
    bool tick_every_cycle = false;  // wakes each module that has a timer set in every cycle
    std::vector<Entry> agenda;      // earliest first
  };

  // Cycle n begins at n periods. Throws std::invalid_argument for a period of zero.
  explicit Timebase(const sc_core::sc_module_name& name,
                    const sc_core::sc_time& period = sc_core::sc_time::from_value(1));

  // All that is due up to this cycle has happened, or is happening.
  Cycle now() const { return state_.now; }
  Cycle next_due() const { return state_.agenda.empty() ? kNever : state_.agenda.front().cycle; }

  // Conversions between cycles and the delays of TLM accesses.
  Cycle cycle_at(const sc_core::sc_time& delay) const {
    return whole_cycles(kernel_time() + delay.value()) - origin_;
  }
  sc_core::sc_time delay_to(Cycle cycle) const {
    const Units begins = (cycle + origin_) * period_;
    return sc_core::sc_time::from_value(begins - std::min(begins, kernel_time()));
  }

  // For an owner that runs ahead of SystemC, and starts the kernel only through these. Without
  // them, the modules follow whoever calls sc_start().
  const State& state() const { return state_; }
  void restore(const State& state);
  void run_until(Cycle cycle);

 private:
  friend class Timer;
  SC_HAS_PROCESS(Timebase);

  struct Client {
    sc_core::sc_event* event = nullptr;
    Cycle due = kNever;
  };

  using Units = sc_core::sc_time::value_type;

  Units kernel_time() const { return simcontext()->time_stamp().value(); }
  // A division would be felt in a search, where the period is 1.
  Cycle whole_cycles(Units time) const { return period_ > 1 ? time / period_ : time; }
  Cycle kernel_cycle() const { return whole_cycles(kernel_time()) - origin_; }
  void move_timer(unsigned timer, Cycle cycle);
  Cycle next_wake() const;
  void arm();
  void wake_clients();

  State state_;
  std::vector<Client> clients_;
  std::vector<unsigned> waking_;
  sc_core::sc_event wake_;
  Units period_;
  Cycle origin_ = 0;  // SystemC's time at cycle 0, in cycles and modulo 2^64
  Cycle horizon_ = whole_cycles(kNever - 1);
  Cycle last_cycle_ = 0;  // that SystemC's time can reach
};

// A module's one pending wake-up.
class Timer {
 public:
  explicit Timer(Timebase& timebase);

  const sc_core::sc_event& event() const { return event_; }
  bool is_set() const { return timebase_.clients_[id_].due != kNever; }
  void set(Cycle cycle) {  // kNever clears it
    if (cycle != timebase_.clients_[id_].due) {
      timebase_.move_timer(id_, cycle);
    }
  }

 private:
  Timebase& timebase_;
  unsigned id_;
  sc_core::sc_event event_;
};

}  // namespace pmusim::model
