#pragma once

#include <cstdint>
#include <string>

#include "model/core/profile.h"

namespace pmusim::model::amd {

std::string fields_of(const Profile& profile, std::uint32_t address, std::uint64_t value);

}  // namespace pmusim::model::amd
