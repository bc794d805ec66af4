#pragma once

#include <cstdint>
#include <optional>

#include "model/core/msr_info.h"
#include "model/core/profile.h"

namespace pmusim::model::amd {

std::optional<MsrInfo> describe(const Profile& profile, std::uint32_t address);

}  // namespace pmusim::model::amd
