#pragma once

#include <cstdint>

namespace pmusim::checks {

// Hardware errata make drivers arm a counter for at least some number of occurrences; this is the
// largest.
inline constexpr std::uint64_t kHighestPeriodFloor = 128;
inline constexpr std::uint64_t kLowestPeriodFloor = 2;

// A counter is armed for less than this. A longer period takes several overflows.
inline constexpr std::uint64_t kLongestArming = std::uint64_t{1} << 47;

}  // namespace pmusim::checks
