#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/msr_info.h"
#include "model/core/profile.h"

// The names of a profile's registers.
namespace pmusim::model {

// Every register that some core type of the profile has, by address.
std::vector<MsrInfo> all_msrs(const Profile& profile);

// The short name, or the address in hexadecimal.
std::string msr_name(const Profile& profile, std::uint32_t address);

// Takes any name in any case, or a number. Gives the named address, then the other addresses of
// the same register. Empty if the name is unknown; a number is never unknown.
std::vector<std::uint32_t> msr_addresses(const Profile& profile, std::string_view name);

}  // namespace pmusim::model
