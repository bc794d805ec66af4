#pragma once

#include <cstdint>
#include <string>

#include "model/intel/register_map.h"

namespace pmusim::model::intel {

std::string fields_of(const Features& features, std::uint32_t address, std::uint64_t value);
std::string rdpmc_fields_of(std::uint32_t index, std::uint64_t value);

// PEBS records hold copies of these two.
std::string status_fields(std::uint64_t value);
std::string metrics_fields(std::uint64_t value);

}  // namespace pmusim::model::intel
