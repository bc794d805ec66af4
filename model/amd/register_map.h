#pragma once

#include <cstdint>
#include <optional>

#include "model/core/profile.h"
#include "model/core/types.h"

namespace pmusim::model::amd {

inline constexpr std::uint32_t kLegacySelects = 0xc0010000;
inline constexpr std::uint32_t kLegacyCounters = 0xc0010004;
inline constexpr unsigned kLegacyCount = 4;

// In these rows, each select register is followed by its counter.
inline constexpr std::uint32_t kCorePairs = 0xc0010200;
inline constexpr std::uint32_t kL3Pairs = 0xc0010230;
inline constexpr std::uint32_t kFabricPairs = 0xc0010240;
inline constexpr std::uint32_t kControllerPairs = 0xc0010800;

inline constexpr std::uint32_t kGlobalStatus = 0xc0000300;
inline constexpr std::uint32_t kGlobalCtl = 0xc0000301;
inline constexpr std::uint32_t kGlobalStatusClear = 0xc0000302;
inline constexpr std::uint32_t kGlobalStatusSet = 0xc0000303;

// One register of a select and counter pair.
struct PairRegister {
  Unit unit = Unit::core;
  unsigned number = 0;  // within its row
  bool is_counter = false;
};

struct CoreShape {
  std::uint64_t counters = 0;
  bool has_extension = false;  // without it, there are only the legacy addresses
};

CoreShape core_shape(const CoreType& type);

std::optional<PairRegister> decode_core(const CoreShape& shape, std::uint32_t address);
std::optional<PairRegister> decode_shared(const UncoreShape& shape, std::uint32_t address);

// The address of the shared counter that RDPMC reads with this index.
std::optional<std::uint32_t> shared_pmc_address(std::uint32_t index);

}  // namespace pmusim::model::amd
