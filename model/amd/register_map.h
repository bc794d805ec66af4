#pragma once

#include <cstdint>
#include <optional>

// The addresses that are needed outside the tables of AMD's registers.
namespace pmusim::model::amd {

// In these rows, each select register is followed by its counter.
inline constexpr std::uint32_t kCorePairs = 0xc0010200;
inline constexpr std::uint32_t kL3Pairs = 0xc0010230;
inline constexpr std::uint32_t kFabricPairs = 0xc0010240;

// The address of the shared counter that RDPMC reads with this index. The fabric's first four
// counters come before the L3's six, and its other twelve after them.
constexpr std::optional<std::uint32_t> shared_pmc_address(std::uint32_t index) {
  if (index < 6 || index >= 28) {
    return std::nullopt;
  }
  if (index >= 10 && index < 16) {
    return kL3Pairs + 2 * (index - 10) + 1;
  }
  return kFabricPairs + 2 * (index < 10 ? index - 6 : index - 12) + 1;
}

}  // namespace pmusim::model::amd
