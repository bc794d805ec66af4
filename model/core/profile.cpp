#include "model/core/profile.h"

#include <bit>

#include "model/core/bits.h"

namespace pmusim::model {

CpuidWords listed_cpuid(const CoreType& type, std::uint32_t leaf, std::uint32_t subleaf) {
  for (const CpuidLeaf& entry : type.cpuid) {
    if (entry.leaf == leaf && entry.subleaf.value_or(subleaf) == subleaf) {
      return entry.words;
    }
  }
  return {};
}

unsigned perfmon_version(const Profile& profile) {
  const CoreType& type = profile.core_types.front();
  if (profile.vendor == Vendor::amd) {
    return has_bit(listed_cpuid(type, 0x80000022)[0], 0) ? 2 : 1;
  }
  return field(listed_cpuid(type, 0xa)[0], 7, 0);
}

std::uint32_t apic_id(const Profile& profile, unsigned cpu) {
  const unsigned threads = profile.threads_per_l3;
  return cpu / threads * std::bit_ceil(threads) + cpu % threads;
}

}  // namespace pmusim::model
