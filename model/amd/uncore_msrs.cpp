// The registers of AMD's shared counters.

#include "model/amd/register_map.h"
#include "model/amd/uncore.h"
#include "model/core/common_bits.h"
#include "model/core/msr_table.h"

namespace pmusim::model::amd {
namespace {

// They are all read and written alike, so a rule only says what the register belongs to.
struct UncoreRule {
  Unit unit = Unit::l3;
  bool is_counter = false;
};

constexpr Field kL3SelectFields[] = {
    {"event", 7, 0},       {"umask", 15, 8},     {"EN", kSelectEnable}, {"coreid", 44, 42},
    {"EN_ALL_SLICES", 46}, {"EN_ALL_CORES", 47}, {"slice", 51, 48},     {"threadmask", 63, 56}};
constexpr Field kFabricSelectFields[] = {{"event", 7, 0},        {"event_high", 37, 32},
                                         {"event_top", 60, 59},  {"umask", 15, 8},
                                         {"umask_high", 27, 24}, {"EN", kSelectEnable}};
constexpr Field kControllerSelectFields[] = {{"event", 7, 0}, {"rdwrmask", 9, 8}, {"EN", 31}};

bool in_l3(const UncoreShape& shape, unsigned index) {
  return index < shape.l3_counters;
}

bool in_fabric(const UncoreShape& shape, unsigned index) {
  return index < shape.fabric_counters;
}

bool in_controllers(const UncoreShape& shape, unsigned index) {
  return index < shape.memory_controllers * shape.counters_per_controller;
}

constexpr Msr<UncoreShape, UncoreRule> kUncoreEntries[] = {
    {.at = {kL3Pairs, kMaxL3Counters, 2},
     .names = "L3_CTL#",
     .row_name = "MSR_F16H_L2I_PERF_CTL",
     .about = "Event select of L3 counter #",
     .fields = by_name<kL3SelectFields>,
     .exists = in_l3,
     .rule = {Unit::l3}},
    {.at = {kL3Pairs + 1, kMaxL3Counters, 2},
     .names = "L3_CTR#",
     .row_name = "MSR_F16H_L2I_PERF_CTR",
     .about = "Count of L3 counter #",
     .fields = as_count,
     .exists = in_l3,
     .rule = {.unit = Unit::l3, .is_counter = true}},
    {.at = {kFabricPairs, kMaxFabricCounters, 2},
     .names = "DF_CTL#",
     .row_name = "MSR_F15H_NB_PERF_CTL",
     .about = "Event select of DF counter #",
     .fields = by_name<kFabricSelectFields>,
     .exists = in_fabric,
     .rule = {Unit::data_fabric}},
    {.at = {kFabricPairs + 1, kMaxFabricCounters, 2},
     .names = "DF_CTR#",
     .row_name = "MSR_F15H_NB_PERF_CTR",
     .about = "Count of DF counter #",
     .fields = as_count,
     .exists = in_fabric,
     .rule = {.unit = Unit::data_fabric, .is_counter = true}},
    {.at = {0xc0010800, kMaxControllerCounters, 2},
     .names = "UMC@_CTL#",
     .row_name = "MSR_F19H_UMC_PERF_CTL",
     .about = "Event select of UMC@ counter #",
     .per_box = &UncoreShape::counters_per_controller,
     .fields = by_name<kControllerSelectFields>,
     .exists = in_controllers,
     .rule = {Unit::memory_controller}},
    {.at = {0xc0010801, kMaxControllerCounters, 2},
     .names = "UMC@_CTR#",
     .row_name = "MSR_F19H_UMC_PERF_CTR",
     .about = "Count of UMC@ counter #",
     .per_box = &UncoreShape::counters_per_controller,
     .fields = as_count,
     .exists = in_controllers,
     .rule = {.unit = Unit::memory_controller, .is_counter = true}},
};

constexpr MsrTable<UncoreShape, UncoreRule> kUncoreMsrs(kUncoreEntries, [](const Profile& profile,
                                                                           const CoreType&) {
  return profile.uncore;
});

}  // namespace

const MsrCatalog& uncore_msr_catalog() {
  return kUncoreMsrs;
}

[[gnu::flatten]] std::optional<Uncore::PairRegister> Uncore::decode(std::uint32_t address) const {
  const auto msr = kUncoreMsrs.find(address);
  if (!msr.exists(environment_.profile->uncore)) {
    return std::nullopt;
  }
  return PairRegister{msr->unit, msr.index, msr->is_counter};
}

}  // namespace pmusim::model::amd
