#pragma once

#include <cstdint>

#include "model/core/choices.h"
#include "model/core/profile.h"

// What a CPU can monitor of cache occupancy and memory bandwidth.
namespace pmusim::model::rdt {

struct Features {
  std::uint32_t rmids = 0;   // 0 without monitoring
  std::uint32_t events = 0;  // bit n for event n
  std::uint32_t bytes_per_unit = 0;
  unsigned width = 0;
};

// What the profile's CPUID says, with the choices laid over it.
Features features_of(const Profile& profile, const Choices& choices);

// Makes the words of leaf 0xf, subleaf 1, report the choices.
void report_choices(const Choices& choices, CpuidWords& words);

}  // namespace pmusim::model::rdt
