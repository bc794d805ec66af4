#pragma once

#include <cstdint>

#include "model/core/profile.h"

namespace pmusim::model {

// What CPUID returns on one of a package's `cpus` CPUs: the profile's words, with the vendor's
// name and the topology filled in.
CpuidWords cpuid(const Profile& profile, const CoreType& type, unsigned cpu, unsigned cpus,
                 std::uint32_t leaf, std::uint32_t subleaf);

}  // namespace pmusim::model
