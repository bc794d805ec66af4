#pragma once

#include <cstdint>
#include <optional>

#include "model/core/bits.h"

// Where the hardware keeps how full a PEBS buffer is.
namespace pmusim::model::intel {

// In the DS area.
struct BufferFields {
  std::uint64_t base;
  std::uint64_t index;
  std::uint64_t maximum;
  std::uint64_t threshold;
};

inline constexpr std::uint64_t kBufferFieldsOffset = 0x20;

// In PEBS_INDEX, which takes their place under architectural PEBS.
inline constexpr unsigned kIndexFull = 31;
inline constexpr unsigned kIndexThresholdOn = 32;

constexpr std::uint64_t write_offset(std::uint64_t pebs_index) {
  return pebs_index & bits(26, 4);
}

constexpr std::optional<std::uint64_t> threshold_offset(std::uint64_t pebs_index) {
  if (!has_bit(pebs_index, kIndexThresholdOn)) {
    return std::nullopt;
  }
  return 16 * field(pebs_index, 58, 36);
}

}  // namespace pmusim::model::intel
