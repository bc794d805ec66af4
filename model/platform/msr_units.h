#pragma once

#include <optional>

#include "model/amd/core_counters.h"
#include "model/amd/uncore.h"
#include "model/core/msr_table.h"
#include "model/intel/msrs.h"
#include "model/platform/cpu.h"
#include "model/power/free_counters.h"
#include "model/rdt/monitor.h"

namespace pmusim::model {

// A unit that has MSRs. An address that none has goes to the PMU, which keeps the profile's
// storage-only registers.
struct MsrUnit {
  const MsrCatalog& (*catalog)();
  std::optional<Vendor> vendor;   // absent if both have it
  Initiator Cpu::*bus = nullptr;  // absent if it is part of the CPU's own PMU

  bool is_in(const Profile& profile) const { return !vendor || *vendor == profile.vendor; }
};

inline constexpr MsrUnit kMsrUnits[] = {
    {intel::msr_catalog, Vendor::intel},
    {amd::core_msr_catalog, Vendor::amd},
    {amd::ibs_msr_catalog, Vendor::amd},
    {amd::uncore_msr_catalog, Vendor::amd, &Cpu::uncore_msrs},
    {rdt::msr_catalog, std::nullopt, &Cpu::rdt_msrs},
    {power::free_msr_catalog, std::nullopt, &Cpu::free_msrs},
};

}  // namespace pmusim::model
