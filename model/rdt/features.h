#pragma once

#include <cstdint>
#include <vector>

#include "model/core/choices.h"
#include "model/core/msr_info.h"
#include "model/core/profile.h"

namespace pmusim::model::rdt {

inline constexpr std::uint32_t kEventSelect = 0xc8d;
inline constexpr std::uint32_t kCounter = 0xc8e;
inline constexpr std::uint32_t kAssociation = 0xc8f;

constexpr bool is_register(std::uint32_t address) {
  return address >= kEventSelect && address <= kAssociation;
}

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

std::vector<MsrInfo> registers(const Profile& profile);

}  // namespace pmusim::model::rdt
