#pragma once

#include <array>
#include <cstdint>

#include "model/core/choices.h"
#include "model/core/counter_bank.h"
#include "model/core/topdown_slots.h"

namespace pmusim::model::intel {

// The accumulators behind PERF_METRICS. None overflows before the slots do, so they are not
// stepped: they take what the bank's work has done since they last settled.
class Topdown {
 public:
  bool is_running() const { return running_; }
  // Follows the selector of fixed counter 3 from now on.
  void set_running(const CounterBank& bank, bool running);
  void settle(const CounterBank& bank);  // before the work changes

  TopdownSlots odometers(const CounterBank& bank) const;
  std::uint64_t read(const CounterBank& bank, unsigned metrics, Choices::Rounding rounding) const;
  void write(const CounterBank& bank, std::uint64_t shares);

 private:
  bool running_ = false;
  Selector selector_;
  Cycle settled_at_ = 0;
  TopdownSlots settled_;
  // Added to 255 times an odometer, modulo 2^64, this gives the accumulator in 255ths of a slot.
  std::array<std::uint64_t, kTopdownMetrics> offsets_{};
};

}  // namespace pmusim::model::intel
