#pragma once

#include <cstdint>

namespace pmusim::model {

// A counter that software can neither start nor stop.
enum class FreeCounter : std::uint8_t {
  tsc,
  aperf,
  mperf,
  pperf,
  smi,
  // Energy.
  package_energy,
  cores_energy,
  memory_energy,
  graphics_energy,
  platform_energy,
  core_energy,
  // Residency in C-states.
  core_c1,
  core_c3,
  core_c6,
  core_c7,
  module_c6,
  package_c2,
  package_c3,
  package_c6,
  package_c7,
  package_c8,
  package_c9,
  package_c10,
  // The free-running counters of Intel's uncore follow, in the order of its layout.
  first_of_boxes,
};

constexpr bool is_energy(FreeCounter counter) {
  return counter >= FreeCounter::package_energy && counter <= FreeCounter::core_energy;
}

// Whether each core has one, which its threads share.
constexpr bool is_of_core(FreeCounter counter) {
  return counter >= FreeCounter::core_energy && counter <= FreeCounter::module_c6;
}

constexpr bool is_of_thread(FreeCounter counter) {
  return counter <= FreeCounter::smi;
}

}  // namespace pmusim::model
