#pragma once

#include <cstdint>
#include <string>

#include "model/core/msr_table.h"

// The registers of Intel's core PMU.
namespace pmusim::model::intel {

const MsrCatalog& msr_catalog();
std::string rdpmc_fields_of(std::uint32_t index, std::uint64_t value);

// PEBS records hold copies of these two.
std::string status_fields(std::uint64_t value);
std::string metrics_fields(std::uint64_t value);

}  // namespace pmusim::model::intel
