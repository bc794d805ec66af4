#include "model/core/timebase.h"

#include <algorithm>
#include <stdexcept>

namespace pmusim::model {

Timebase::Timebase(const sc_core::sc_module_name& name, const sc_core::sc_time& period)
    : sc_module(name), period_(period.value()) {
  if (period_ == 0) {
    throw std::invalid_argument("the clock's period is below SystemC's time resolution");
  }
  SC_METHOD(wake_clients);
  sensitive << wake_;
}

// SystemC cannot rewind, so the origin moves instead. No notification is left to cancel: each
// lay within the horizon of a run that has ended.
void Timebase::restore(const State& state) {
  for (const Entry& entry : state_.agenda) {
    clients_[entry.timer].due = kNever;
  }
  state_ = state;
  for (const Entry& entry : state_.agenda) {
    clients_[entry.timer].due = entry.cycle;
  }
  const Cycle elapsed = whole_cycles(kernel_time());
  origin_ = elapsed - state_.now;
  horizon_ = state_.now;
  last_cycle_ = state_.now + (whole_cycles(kNever - 2) - std::max(elapsed, state_.now));
}

void Timebase::run_until(Cycle cycle) {
  if (cycle > last_cycle_) {
    throw std::overflow_error("SystemC's 64-bit time has run out");
  }
  horizon_ = cycle;
  if (next_wake() <= cycle) {
    arm();
    sc_core::sc_start();  // returns once nothing within the horizon is left
  }
  state_.now = cycle;
}

void Timebase::move_timer(unsigned timer, Cycle cycle) {
  std::vector<Entry>& agenda = state_.agenda;
  Cycle& due = clients_[timer].due;
  if (due != kNever) {
    agenda.erase(std::lower_bound(agenda.begin(), agenda.end(), Entry{due, timer}));
  }
  due = cycle;
  if (due != kNever) {
    const Entry entry{due, timer};
    agenda.insert(std::lower_bound(agenda.begin(), agenda.end(), entry), entry);
    arm();
  }
}

Cycle Timebase::next_wake() const {
  const bool clocked = state_.tick_every_cycle && !state_.agenda.empty();
  return clocked ? std::min(next_due(), state_.now + 1) : next_due();
}

void Timebase::arm() {
  const Cycle cycle = next_wake();
  if (cycle <= horizon_) {
    wake_.notify(delay_to(cycle));
  }
}

void Timebase::wake_clients() {
  state_.now = kernel_cycle();
  std::vector<Entry>& agenda = state_.agenda;
  auto later = agenda.begin();
  waking_.clear();
  for (; later != agenda.end() && later->cycle <= state_.now; ++later) {
    clients_[later->timer].due = kNever;
    waking_.push_back(later->timer);
  }
  agenda.erase(agenda.begin(), later);
  if (state_.tick_every_cycle) {
    for (const Entry& entry : agenda) {
      waking_.push_back(entry.timer);
    }
    std::sort(waking_.begin(), waking_.end());
  }
  for (const unsigned timer : waking_) {
    clients_[timer].event->notify();
  }
  arm();
}

Timer::Timer(Timebase& timebase) : timebase_(timebase), id_(timebase.clients_.size()) {
  timebase.clients_.push_back({&event_});
}

}  // namespace pmusim::model
