#include "model/platform/register_fields.h"

#include "model/amd/register_map.h"
#include "model/apic/local_apic.h"
#include "model/core/common_bits.h"
#include "model/core/fields.h"
#include "model/intel/msrs.h"
#include "model/platform/msr_names.h"
#include "model/platform/msr_units.h"

namespace pmusim::model {
namespace {

// DEBUGCTL is one of the profile's storage registers, which have their names from there.
constexpr Field kDebugCtlFields[] = {{"LBR", kLbrsOn},
                                     {"BTF", 1},
                                     {"TR", 6},
                                     {"BTS", 7},
                                     {"BTINT", 8},
                                     {"BTS_OFF_OS", 9},
                                     {"BTS_OFF_USR", 10},
                                     {"FREEZE_LBRS_ON_PMI", kFreezeLbrsOnPmi},
                                     {"FREEZE_PERFMON_ON_PMI", kFreezeCountersOnPmi},
                                     {"FREEZE_IN_SMM", 14}};
constexpr Field kLvtFields[] = {{"vector", 7, 0}, {"NMI", 10}, {"MASKED", 16}};

}  // namespace

std::string msr_fields(const Profile& profile, unsigned core_type, std::uint32_t address,
                       std::uint64_t value) {
  const CoreType& type = profile.core_types.at(core_type);
  for (const MsrUnit& unit : kMsrUnits) {
    if (value != 0 && unit.is_in(profile) && unit.catalog().decodes(profile, type, address)) {
      return unit.catalog().fields(profile, type, address, value);
    }
  }
  return address == kDebugCtl ? FieldText(value).add(kDebugCtlFields).text() : "";
}

std::string apic_fields(std::uint32_t offset, std::uint32_t value) {
  return offset == LocalApic::kLvtpc ? "LVTPC: " + FieldText(value).add(kLvtFields).text() : "";
}

std::string rdpmc_fields(const Profile& profile, std::uint32_t index, std::uint64_t value) {
  if (profile.vendor == Vendor::intel) {
    return intel::rdpmc_fields_of(index, value);
  }
  const std::uint32_t address =
      amd::shared_pmc_address(index).value_or(amd::kCorePairs + 2 * index + 1);
  return msr_name(profile, address) + ": " + counter_text(value);
}

}  // namespace pmusim::model
