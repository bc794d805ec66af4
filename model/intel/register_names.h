#pragma once

#include <cstdint>
#include <optional>

#include "model/core/msr_info.h"
#include "model/core/profile.h"
#include "model/intel/register_map.h"

namespace pmusim::model::intel {

std::optional<MsrInfo> describe(const Features& features, std::uint32_t address);

}  // namespace pmusim::model::intel
