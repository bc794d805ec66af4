#pragma once

#include <cstdint>
#include <string>

#include "model/core/profile.h"

// A register's value by the names of its fields, such as "event=0xc4 USR INT EN". The text is empty
// if there is nothing to add to the number. Names follow Linux's headers, without their prefixes.
namespace pmusim::model {

std::string msr_fields(const Profile& profile, unsigned core_type, std::uint32_t address,
                       std::uint64_t value);
std::string apic_fields(std::uint32_t offset, std::uint32_t value);
// Starts with the name of the counter that RDPMC reads at this index.
std::string rdpmc_fields(const Profile& profile, std::uint32_t index, std::uint64_t value);

}  // namespace pmusim::model
