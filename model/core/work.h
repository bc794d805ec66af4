#pragma once

#include <array>
#include <cstdint>

#include "model/core/branches.h"
#include "model/core/types.h"

namespace pmusim::model {

// Cycle i of a piece of work has floor((i+1)n/d) - floor(in/d) occurrences of the signal.
struct Rate {
  Signal signal;
  std::uint64_t numerator = 1;
  std::uint64_t denominator = 1;  // at most 2^32
};

// A real program, as a piece of its work leaves it.
struct Registers {
  std::array<std::uint64_t, 16> general{};  // in the order of their encodings: ax, cx, dx, bx...
  std::uint64_t ip = 0;
  std::uint64_t flags = 0;
  std::uint64_t retired_ip = 0;  // of the last instruction
};

// What a CPU does in each of the coming cycles. A CPU without work is halted and counts nothing.
// The cycle signals occur once in every cycle of work, whether or not `rates` names them.
struct Work {
  static constexpr unsigned kMaxRates = 16;

  Ring ring = Ring::user;
  Cycle cycles = 0;
  Cycle phase = 0;       // i of the first cycle, so that paused work resumes its pattern
  std::uint64_t ip = 0;  // in the first cycle; it advances by one in each
  // Signals named in `rates` reach their counters whatever ring those select.
  bool passes_ring_filter = false;
  // Ends the work early, after the first cycle in which one of this CPU's own counters overflows or
  // triggers, an assist runs, or an NMI becomes ready to take.
  bool pauses_on_event = false;
  // If given, PEBS records show these in place of `ip`. They must outlive the work.
  const Registers* registers = nullptr;
  BranchStream branches{};
  std::uint8_t rate_count = 0;
  std::array<Rate, kMaxRates> rates{};  // of two with one signal, the first holds
};

}  // namespace pmusim::model
