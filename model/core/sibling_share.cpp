#include <algorithm>

#include "model/core/counter_bank.h"

namespace pmusim::model {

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
