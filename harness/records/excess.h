#pragma once

#include <cstdint>

namespace pmusim {

// A subtraction that stops at zero.
constexpr std::uint64_t excess(std::uint64_t value, std::uint64_t over) {
  return value > over ? value - over : 0;
}

}  // namespace pmusim
