#include "model/platform/register_fields.h"

#include "model/amd/register_fields.h"
#include "model/amd/register_map.h"
#include "model/apic/local_apic.h"
#include "model/core/common_bits.h"
#include "model/core/fields.h"
#include "model/intel/register_fields.h"
#include "model/platform/msr_names.h"
#include "model/rdt/features.h"

namespace pmusim::model {
namespace {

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
constexpr Field kMonitorSelectFields[] = {{"event", 7, 0}, {"rmid", 43, 32}};
constexpr Field kMonitorCounterFields[] = {{"data", 61, 0}, {"UNAVAILABLE", 62}, {"ERROR", 63}};
constexpr Field kAssociationFields[] = {{"rmid", 11, 0}, {"closid", 63, 32}};
constexpr Field kLvtFields[] = {{"vector", 7, 0}, {"NMI", 10}, {"MASKED", 16}};

}  // namespace

std::string msr_fields(const Profile& profile, unsigned core_type, std::uint32_t address,
                       std::uint64_t value) {
  switch (address) {
    case kDebugCtl:
      return FieldText(value).add(kDebugCtlFields).text();
    case rdt::kEventSelect:
      return FieldText(value).add(kMonitorSelectFields).text();
    case rdt::kCounter:
      return FieldText(value).add(kMonitorCounterFields).text();
    case rdt::kAssociation:
      return FieldText(value).add(kAssociationFields).text();
    default:
      return profile.vendor == Vendor::amd
                 ? amd::fields_of(profile, address, value)
                 : intel::fields_of(intel::features_of(profile.core_types.at(core_type)), address,
                                    value);
  }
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
