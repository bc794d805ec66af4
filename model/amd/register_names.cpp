#include "model/amd/register_names.h"

#include <string>

#include "model/amd/register_map.h"

namespace pmusim::model::amd {
namespace {

std::string suffix(PairRegister pair, unsigned number) {
  return (pair.is_counter ? "_CTR" : "_CTL") + std::to_string(number);
}

std::string purpose(PairRegister pair, const std::string& unit, unsigned number) {
  return (pair.is_counter ? "Count of " : "Event select of ") + unit + " counter " +
         std::to_string(number);
}

MsrInfo describe_core(std::uint32_t address, PairRegister pair) {
  const std::string n = std::to_string(pair.number);
  const std::string tail = suffix(pair, pair.number);
  const std::string about = purpose(pair, "core", pair.number);
  const std::uint32_t home = kCorePairs + 2 * pair.number + (pair.is_counter ? 1 : 0);
  if (address != home) {
    return {address,
            "LEGACY" + tail,
            {"PERF_LEGACY" + tail, (pair.is_counter ? "MSR_K7_PERFCTR" : "MSR_K7_EVNTSEL") + n},
            about,
            home};
  }
  return {address,
          "PERF" + tail,
          {(pair.is_counter ? "PerfCtr" : "PerfEvtSel") + n, "MSR_F15H_PERF" + tail},
          about,
          home};
}

MsrInfo describe_shared(const UncoreShape& shape, std::uint32_t address, PairRegister pair) {
  std::string prefix = pair.unit == Unit::l3 ? "L3" : "DF";
  std::string linux_name = pair.unit == Unit::l3 ? "MSR_F16H_L2I_PERF" : "MSR_F15H_NB_PERF";
  unsigned number = pair.number;
  if (pair.unit == Unit::memory_controller) {
    prefix = "UMC" + std::to_string(number / shape.counters_per_controller);
    linux_name = "MSR_F19H_UMC_PERF";
    number %= shape.counters_per_controller;
  }
  MsrInfo info{address, prefix + suffix(pair, number), {}, purpose(pair, prefix, number), address};
  if (pair.number == 0) {  // Linux names only the start of each row
    info.other_names = {linux_name + (pair.is_counter ? "_CTR" : "_CTL")};
  }
  return info;
}

std::optional<MsrInfo> describe_global(std::uint32_t address) {
  const auto named = [address](const std::string& name, const char* manual, const char* about) {
    return MsrInfo{address, name, {manual, "MSR_AMD64_PERF_CNTR_" + name}, about, address};
  };
  switch (address) {
    case kGlobalStatus:
      return named("GLOBAL_STATUS", "PerfCntrGlobalStatus", "Overflow bits");
    case kGlobalCtl:
      return named("GLOBAL_CTL", "PerfCntrGlobalCtl", "An enable bit for each core counter");
    case kGlobalStatusClear:
      return named("GLOBAL_STATUS_CLR", "PerfCntrGlobalStatusClr", "Clears bits of GLOBAL_STATUS");
    case kGlobalStatusSet:
      return named("GLOBAL_STATUS_SET", "PerfCntrGlobalStatusSet", "Sets bits of GLOBAL_STATUS");
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<MsrInfo> describe(const Profile& profile, std::uint32_t address) {
  if (const auto pair = decode_core(core_shape(profile.core_types.front()), address)) {
    return describe_core(address, *pair);
  }
  if (const auto pair = decode_shared(profile.uncore, address)) {
    return describe_shared(profile.uncore, address, *pair);
  }
  const std::optional<MsrInfo> global = describe_global(address);
  return global && perfmon_version(profile) >= 2 ? global : std::nullopt;
}

}  // namespace pmusim::model::amd
