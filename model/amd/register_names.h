#pragma once

#include <cstdint>
#include <optional>

#include "model/core/msr_names.h"

namespace pmusim::model::amd {

std::optional<MsrInfo> describe(const Profile& profile, std::uint32_t address);

}  // namespace pmusim::model::amd
