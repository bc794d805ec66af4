#include "model/core/counter_bank.h"

#include <cstddef>
#include <cstring>

#include "model/core/selector.h"

namespace pmusim::model {

CounterBank::CounterBank(const Environment& environment, const CoreType& type, unsigned cpu)
    : environment_(&environment), type_(&type), cpu_(cpu) {}

CycleEffects CounterBank::step() {
  CycleEffects effects{.ip = registers() != nullptr ? registers()->retired_ip
                                                    : work_.ip + (now_ - work_start_)};
  for (const unsigned index : SetBits(has_work_ ? running_ : 0)) {
    Counter& counter = counters_[index];
    const std::uint64_t amount = counter.pace.in_cycle(pattern_cycle());
    effects.moved = with_bit(effects.moved, index, amount != 0);
    effects.wrapped = with_bit(effects.wrapped, index, amount >= counter.until_wrap());
    counter.add(amount);
  }
  if (!shares_.empty()) {
    step_shares(effects);
  }
  ++now_;
  return effects;
}

void CounterBank::skip_to(Cycle cycle) {
  if (cycle <= now_) {
    return;
  }
  for (const unsigned index : SetBits(moving())) {
    Counter& counter = counters_[index];
    counter.add(counter.pace.over(pattern_cycle(), cycle - now_));
  }
  if (!shares_.empty()) {
    skip_shares(cycle - now_);
  }
  now_ = cycle;
}

Cycle CounterBank::next_effect(std::uint64_t watched) const {
  const Cycle own = next_own_effect(watched);
  return shares_.empty() ? own : next_shared_effect(watched, own);
}

inline Cycle CounterBank::next_own_effect(std::uint64_t watched) const {
  if (!has_work_) {
    return kNever;
  }
  Cycle cycles = work_end_ - now_;
  for (const unsigned index : SetBits(moving())) {
    const Counter& counter = counters_[index];
    const std::uint64_t amount = has_bit(watched, index) ? 1 : counter.until_wrap();
    cycles = std::min(cycles, counter.pace.cycles_to_add(amount, pattern_cycle(), cycles));
  }
  return now_ + cycles;
}

void CounterBank::start_work(const Work& work) {
  const std::uint64_t true_conditions = conditions_left_true();
  busy_before_ = busy_cycles(now_);
  // Most work has few rates, and the rest of the array is never read.
  std::memcpy(static_cast<void*>(&work_), &work,
              offsetof(Work, rates) + work.rate_count * sizeof(Rate));
  has_work_ = true;
  work_start_ = now_;
  work_end_ = now_ + std::min(work.cycles, kNever - 1 - std::max(now_, work.phase));
  paced_ = 0;
  pace_running_counters();
  for (const unsigned index : SetBits(true_conditions)) {
    counters_[index].pace.carry_true_condition();
  }
}

// A halted cycle makes every condition false.
std::uint64_t CounterBank::conditions_left_true() const {
  std::uint64_t counters = 0;
  for (const unsigned index : SetBits(now_ <= work_end_ ? running_ : 0)) {
    counters = with_bit(counters, index, counters_[index].pace.was_true_before(pattern_cycle()));
  }
  return counters;
}

void CounterBank::stop_work() {
  has_work_ = false;
  work_end_ = std::min(work_end_, now_);
}

std::uint64_t CounterBank::worked_since(Cycle start, const Selector& selector) const {
  const Cycle first = std::clamp(start, work_start_, work_end_) - work_start_;
  const Pace pace(selector, occurrences_per_cycle(*environment_->profile, *type_, selector.signal),
                  work_);
  return pace.over(work_.phase + first, cycles_worked(now_) - first);
}

void CounterBank::pace_running_counters() {
  for (const unsigned index : SetBits(running_ & ~paced_)) {
    Counter& counter = counters_[index];
    counter.pace = Pace(counter.selector, counter.per_cycle, work_);
    movable_ = with_bit(movable_, index, !counter.pace.stands_still());
  }
  paced_ |= running_;
}

void CounterBank::select(unsigned index, const Selector& selector) {
  Counter& counter = counters_[index];
  if (selector != counter.selector) {
    counter.selector = selector;
    counter.per_cycle = occurrences_per_cycle(*environment_->profile, *type_, selector.signal);
    reselected_ |= bit(index);
    paced_ &= ~bit(index);
  }
}

void CounterBank::set_running(std::uint64_t running) {
  const std::uint64_t stopped = running_ & ~running;
  const std::uint64_t started = running & (~running_ | reselected_);
  running_ = running;
  reselected_ = 0;
  pace_running_counters();
  for (const unsigned index : SetBits(stopped)) {
    observe(Observation::Kind::counter_stopped, index);
  }
  for (const unsigned index : SetBits(started)) {
    observe(Observation::Kind::counter_started, index);
  }
}

void CounterBank::write(unsigned index, std::uint64_t value) {
  load(index, value);
  observe(Observation::Kind::counter_written, index, counters_[index].value);
}

void CounterBank::reload(unsigned index, std::uint64_t value) {
  const Counter& counter = counters_[index];
  // The value is the smaller only if the counter has wrapped since its load.
  const std::uint64_t overwritten =
      std::min(counter.value, counter.odometer - counter.odometer_at_load);
  load(index, value);
  const CounterId id{Unit::core, static_cast<std::uint8_t>(index), cpu_};
  environment_->observe({Observation::Kind::pebs_reload, cpu_, id, now_, counter.odometer,
                         counter.value, overwritten, true});
}

CounterView CounterBank::view(unsigned index) const {
  const Counter& counter = counters_[index];
  return {.value = counter.value,
          .odometer = counter.odometer,
          .until_wrap = counter.until_wrap(),
          .selector = counter.selector,
          .running = has_bit(running_, index)};
}

void CounterBank::observe(Observation::Kind kind, unsigned index, std::uint64_t value,
                          std::uint64_t detail) const {
  const CounterId id{Unit::core, static_cast<std::uint8_t>(index), cpu_};
  environment_->observe({kind, cpu_, id, now_, counters_[index].odometer, value, detail});
}

void CounterBank::share(const CounterBank& sibling, std::uint64_t any_thread,
                        std::uint64_t leaking) {
  shares_.clear();
  if (!sibling.has_work_) {
    return;
  }
  sibling_work_end_ = sibling.work_end_;
  sibling_phase_ = sibling.pattern_cycle() - now_;
  for (const unsigned index : SetBits(running_ & any_thread)) {
    const Counter& counter = counters_[index];
    // A cycle in which both threads work is still one cycle.
    if (counter.per_cycle == 0 || !has_bit(moving(), index)) {
      shares_.push_back({index, true, Pace(counter.selector, counter.per_cycle, sibling.work_)});
    }
  }
  for (const unsigned index : SetBits(running_ & sibling.moving() & leaking)) {
    shares_.push_back({index, false, sibling.counters_[index].pace});
  }
}

void CounterBank::step_shares(CycleEffects& effects) {
  for (const Share& share : shares_) {
    const std::uint64_t amount = share.pace.in_cycle(sibling_phase_ + now_);
    effects.moved |= amount != 0 ? bit(share.index) : 0;
    effects.wrapped |= amount >= counters_[share.index].until_wrap() ? bit(share.index) : 0;
    add_share(share, amount);
  }
}

void CounterBank::skip_shares(Cycle cycles) {
  for (const Share& share : shares_) {
    add_share(share, share.pace.over(sibling_phase_ + now_, cycles));
  }
}

// The odometer is the truth, so a leak stays out of it.
void CounterBank::add_share(const Share& share, std::uint64_t amount) {
  Counter& counter = counters_[share.index];
  counter.add(amount);
  counter.odometer -= share.is_wanted ? 0 : amount;
}

Cycle CounterBank::next_shared_effect(std::uint64_t watched, Cycle latest) const {
  if (sibling_work_end_ <= now_) {
    return latest;
  }
  Cycle cycles = std::min(latest, sibling_work_end_) - now_;
  for (const Share& share : shares_) {
    const Counter& counter = counters_[share.index];
    const auto has_effect = [&](Cycle count) {
      Wide sum = has_bit(moving(), share.index) ? counter.pace.over(pattern_cycle(), count) : 0;
      for (const Share& each : shares_) {
        sum += each.index == share.index ? each.pace.over(sibling_phase_ + now_, count) : 0;
      }
      return sum >= (has_bit(watched, share.index) ? 1 : counter.until_wrap());
    };
    if (has_effect(cycles)) {
      cycles = least_enough(cycles, has_effect);
    }
  }
  return now_ + cycles;
}

}  // namespace pmusim::model
