#include "model/amd/register_map.h"

#include "model/core/bits.h"

namespace pmusim::model::amd {
namespace {

std::optional<PairRegister> in_row(Unit unit, std::uint32_t first, unsigned pairs,
                                   std::uint32_t address) {
  const std::uint32_t offset = address - first;
  if (offset >= 2 * pairs) {
    return std::nullopt;
  }
  return PairRegister{unit, offset / 2, offset % 2 == 1};
}

}  // namespace

CoreShape core_shape(const CoreType& type) {
  return {type.counters, has_bit(listed_cpuid(type, 0x80000001)[2], 23)};
}

std::optional<PairRegister> decode_core(const CoreShape& shape, std::uint32_t address) {
  std::optional<PairRegister> found =
      in_row(Unit::core, kCorePairs, shape.has_extension ? kMaxAmdCounters : 0, address);
  if (address - kLegacySelects < 2 * kLegacyCount) {
    found = PairRegister{Unit::core, address % kLegacyCount, address >= kLegacyCounters};
  }
  return found && has_bit(shape.counters, found->number) ? found : std::nullopt;
}

std::optional<PairRegister> decode_shared(const UncoreShape& shape, std::uint32_t address) {
  if (address >= kControllerPairs) {
    const unsigned pairs = shape.memory_controllers * shape.counters_per_controller;
    return in_row(Unit::memory_controller, kControllerPairs, pairs, address);
  }
  if (address >= kFabricPairs) {
    return in_row(Unit::data_fabric, kFabricPairs, shape.fabric_counters, address);
  }
  return in_row(Unit::l3, kL3Pairs, shape.l3_counters, address);
}

// The fabric's first four counters come before the L3's six, and its other twelve after them.
std::optional<std::uint32_t> shared_pmc_address(std::uint32_t index) {
  if (index < 6 || index >= 28) {
    return std::nullopt;
  }
  if (index >= 10 && index < 16) {
    return kL3Pairs + 2 * (index - 10) + 1;
  }
  return kFabricPairs + 2 * (index < 10 ? index - 6 : index - 12) + 1;
}

}  // namespace pmusim::model::amd
