#pragma once

#include <array>
#include <cstdint>

namespace pmusim::checks {

// Hardware errata make drivers arm a counter for at least one of these numbers of occurrences.
inline constexpr std::array<std::uint64_t, 3> kPeriodFloors = {2, 32, 128};
inline constexpr std::uint64_t kHighestPeriodFloor = kPeriodFloors.back();

// An IBS sampler is armed for at least this, or a ninth of it, in steps of 16.
inline constexpr std::uint64_t kIbsFloor = 144;

// A counter is armed for less than this. A longer period takes several overflows.
inline constexpr std::uint64_t kLongestArming = std::uint64_t{1} << 47;

}  // namespace pmusim::checks
