// The registers of AMD's core PMU.

#include "model/amd/core_counters.h"
#include "model/amd/register_map.h"
#include "model/core/msr_table.h"

namespace pmusim::model::amd {
namespace {

// No access to a register that exists faults: reserved bits are dropped.
struct CoreRule {
  std::uint64_t (*read)(const CoreCounters&, unsigned index) = nullptr;   // without it, 0
  void (*write)(CoreCounters&, unsigned index, std::uint64_t) = nullptr;  // without it, ignored
  bool is_counter = false;
};

constexpr MsrRow kCoreSelects = {kCorePairs, kMaxAmdCounters, 2};
constexpr MsrRow kCoreCounts = {kCorePairs + 1, kMaxAmdCounters, 2};
constexpr std::uint64_t kSelectBits = (bits(35, 0) | bits(41, 40)) & ~(bit(19) | bit(21));

constexpr Field kCoreSelectFields[] = {
    {"event", 7, 0},           {"event_high", 35, 32}, {"umask", 15, 8},
    {"USR", kSelectUser},      {"OS", kSelectKernel},  {"EDGE", kSelectEdge},
    {"INT", kSelectInterrupt}, {"EN", kSelectEnable},  {"INV", kSelectInvert},
    {"cmask", 31, 24},         {"GUESTONLY", 40},      {"HOSTONLY", 41}};
constexpr Field kGlobalFields[] = {{"LBRS_FROZEN", kLbrsFrozen},
                                   {"COUNTERS_FROZEN", kCountersFrozen}};

bool has_counter(const CoreFeatures& features, unsigned index) {
  return has_bit(features.counters, index);
}

bool has_pair(const CoreFeatures& features, unsigned index) {
  return features.has_extension && has_counter(features, index);
}

std::string global_fields(const CoreFeatures& /*features*/, std::uint64_t value) {
  return FieldText(value).add_row("PMC", 0, kMaxAmdCounters).add(kGlobalFields).text();
}

void write_global_ctl(CoreCounters& pmu, unsigned /*index*/, std::uint64_t value) {
  pmu.state.global_ctl = value & pmu.state.features.counters;
}

void set_status(CoreCounters& pmu, unsigned /*index*/, std::uint64_t value) {
  pmu.state.status |= value & (pmu.state.features.counters | bits(kCountersFrozen, kLbrsFrozen));
}

// One of PerfMonV2's global registers.
constexpr Msr<CoreFeatures, CoreRule> global(std::uint32_t address, std::string_view names,
                                             std::string_view about, CoreRule rule) {
  return {.at = {address},
          .names = names,
          .about = about,
          .fields = global_fields,
          .exists = [](const CoreFeatures& has, unsigned) { return has.has_global_registers; },
          .decoded_if_absent = true,
          .rule = rule};
}

}  // namespace

struct CoreCounters::Msrs {
  static constexpr CoreRule kSelect = {
      .read = [](const CoreCounters& pmu, unsigned n) { return pmu.state.selects[n]; },
      .write = [](auto& pmu, auto n, auto value) { pmu.write_select(n, value & kSelectBits); }};
  static constexpr CoreRule kCounter = {
      .read = [](const CoreCounters& pmu, unsigned n) { return pmu.counter_value(n); },
      .write = [](auto& pmu, auto n, auto value) { pmu.write_counter(n, value); },
      .is_counter = true};

  static constexpr Msr<CoreFeatures, CoreRule> kAll[] = {
      {.at = kCoreSelects,
       .names = "PERF_CTL# PerfEvtSel# MSR_F15H_PERF_CTL#",
       .about = "Event select of core counter #",
       .fields = by_name<kCoreSelectFields>,
       .exists = has_pair,
       .rule = kSelect},
      {.at = kCoreCounts,
       .names = "PERF_CTR# PerfCtr# MSR_F15H_PERF_CTR#",
       .about = "Count of core counter #",
       .fields = as_count,
       .exists = has_pair,
       .rule = kCounter},
      {.at = {0xc0010000, 4},
       .alias_of = kCoreSelects,
       .names = "LEGACY_CTL# PERF_LEGACY_CTL# MSR_K7_EVNTSEL#",
       .about = "Event select of core counter #",
       .fields = by_name<kCoreSelectFields>,
       .exists = has_counter,
       .rule = kSelect},
      {.at = {0xc0010004, 4},
       .alias_of = kCoreCounts,
       .names = "LEGACY_CTR# PERF_LEGACY_CTR# MSR_K7_PERFCTR#",
       .about = "Count of core counter #",
       .fields = as_count,
       .exists = has_counter,
       .rule = kCounter},
      global(0xc0000300, "GLOBAL_STATUS PerfCntrGlobalStatus MSR_AMD64_PERF_CNTR_GLOBAL_STATUS",
             "Overflow bits", {.read = [](auto& pmu, auto) { return pmu.state.status; }}),
      global(0xc0000301, "GLOBAL_CTL PerfCntrGlobalCtl MSR_AMD64_PERF_CNTR_GLOBAL_CTL",
             "An enable bit for each core counter",
             {.read = [](auto& pmu, auto) { return pmu.state.global_ctl; },
              .write = write_global_ctl}),
      global(0xc0000302,
             "GLOBAL_STATUS_CLR PerfCntrGlobalStatusClr MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR",
             "Clears bits of GLOBAL_STATUS",
             {.write = [](auto& pmu, auto, auto value) { pmu.state.status &= ~value; }}),
      global(0xc0000303,
             "GLOBAL_STATUS_SET PerfCntrGlobalStatusSet MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_SET",
             "Sets bits of GLOBAL_STATUS", {.write = set_status}),
  };
};

constexpr MsrTable<CoreFeatures, CoreRule> kCoreMsrs(CoreCounters::Msrs::kAll, core_features);

const MsrCatalog& core_msr_catalog() {
  return kCoreMsrs;
}

std::optional<std::uint64_t> CoreCounters::read(std::uint32_t address, bool is_debug) const {
  const auto msr = kCoreMsrs.find(address);
  if (!msr.exists(state.features)) {
    return ibs.has_register(address) ? ibs.read(address, is_debug) : core_.storage.read(address);
  }
  const std::uint64_t value = msr->read != nullptr ? msr->read(*this, msr.index) : 0;
  if (msr->is_counter && !is_debug) {
    bank_.observe(Observation::Kind::counter_read, msr.index, value);
  }
  return value;
}

bool CoreCounters::write(std::uint32_t address, std::uint64_t value) {
  const auto msr = kCoreMsrs.find(address);
  if (!msr && ibs.has_register(address)) {
    ibs.write(address, value);
  } else if (!msr.exists(state.features)) {
    return core_.storage.write(address, value);
  } else if (msr->write != nullptr) {
    msr->write(*this, msr.index, value);
  }
  update_enables();
  return true;
}

std::optional<unsigned> CoreCounters::counter_at(std::uint32_t address) const {
  const auto msr = kCoreMsrs.find(address);
  return msr.exists(state.features) && msr->is_counter ? std::optional(msr.index)
                                                       : ibs.counter_at(address);
}

}  // namespace pmusim::model::amd
