#pragma once

#include <array>
#include <cstdint>

#include "model/core/types.h"

namespace pmusim::model {

// In the order of PERF_METRICS' bytes: retiring, bad speculation, front-end bound, back-end bound,
// heavy operations, branch mispredicts, fetch latency and memory bound.
inline constexpr unsigned kTopdownMetrics = 8;
inline constexpr unsigned kBackEndBound = 3;

// A rate on this is in slots. The back end has all slots that the first three metrics leave,
// whatever its own rate.
constexpr Signal topdown_signal(unsigned metric) {
  return {Unit::core, 0x8000 + (metric << 8)};
}

// All that a CPU has counted with fixed counter 3 running and PERF_METRICS enabled.
struct TopdownSlots {
  std::uint64_t slots = 0;
  std::array<std::uint64_t, kTopdownMetrics> metrics{};
};

}  // namespace pmusim::model
