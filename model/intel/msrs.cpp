#include "model/intel/msrs.h"

#include <algorithm>
#include <optional>

#include "model/core/bits.h"
#include "model/core/common_bits.h"
#include "model/core/fields.h"
#include "model/intel/pebs_record.h"
#include "model/intel/perfmon.h"

namespace pmusim::model::intel {
namespace {

using State = Perfmon::State;

enum class Role : std::uint8_t { other, counter, status_reset };

// `index` is that of the counter that the register holds or controls.
struct Rule {
  std::uint64_t (*read)(const Perfmon&, unsigned index) = nullptr;  // without it, 0
  // A write that is not accepted faults. Without these two, the register is read-only.
  bool (*accepts)(const Perfmon&, unsigned index, std::uint64_t value) = nullptr;
  void (*write)(Perfmon&, unsigned index, std::uint64_t value) = nullptr;
  Role role = Role::other;
};

constexpr std::uint32_t kV6Blocks = 0x1900;
constexpr std::uint64_t kIndexBits = bits(26, 4) | bits(32, 31) | bits(58, 36);
constexpr MsrRow kPmcs = {0xc1, kMaxGeneralCounters};
constexpr MsrRow kSelects = {0x186, kMaxGeneralCounters};
constexpr MsrRow kFixedCounters = {0x309, kMaxFixedCounters, 1, kFirstFixed};

constexpr Field kSelectFields[] = {{"event", 7, 0},
                                   {"umask", 15, 8},
                                   {"umask2", 47, 40},
                                   {"USR", kSelectUser},
                                   {"OS", kSelectKernel},
                                   {"EDGE", kSelectEdge},
                                   {"PIN_CONTROL", 19},
                                   {"INT", kSelectInterrupt},
                                   {"ANY", kSelectAnyThread},
                                   {"EN", kSelectEnable},
                                   {"INV", kSelectInvert},
                                   {"cmask", 31, 24},
                                   {"IN_TX", 32},
                                   {"IN_TX_CHECKPOINTED", 33},
                                   {"ADAPTIVE", kSelectAdaptive},
                                   {"BR_CNTR", 35},
                                   {"EQ", 36},
                                   {"RDPMC_USER_DISABLE", kSelectNoUserRdpmc}};
// Of fixed counter 0; each further one is four bits up.
constexpr Field kFixedFields[] = {{"OS", 0},  {"USR", 1},       {"ANY", 2},
                                  {"PMI", 3}, {"ADAPTIVE", 32}, {"RDPMC_USER_DISABLE", 33}};
constexpr Field kStatusFields[] = {{"PERF_METRICS", kMetricsBit},
                                   {"ARCH_PEBS_THRESHOLD", 54},
                                   {"TRACE_TOPAPMI", 55},
                                   {"LBRS_FROZEN", kLbrsFrozen},
                                   {"COUNTERS_FROZEN", kCountersFrozen},
                                   {"ASIF", 60},
                                   {"UNC_OVF", 61},
                                   {"BUFFER_OVF", 62},
                                   {"COND_CHG", 63}};
constexpr Field kInUseFields[] = {{"PMI", 63}};
constexpr Field kOldPebsEnableFields[] = {{"PRECISE_STORE", 63}};
constexpr Field kDataCfgFields[] = {{"MEMINFO", 0},      {"GP", 1},   {"XMMS", 2},
                                    {"LBRS", 3},         {"CNTR", 4}, {"METRICS", 5},
                                    {"last_lbr", 31, 24}};
constexpr Field kConfigFields[] = {{"reload", 31, 0},
                                   {"CNTR_ALLOW", 35},
                                   {"CNTR_GP", kArchGeneralCounters},
                                   {"CNTR_FIXED", kArchFixedCounters},
                                   {"CNTR_METRICS", kArchMetrics},
                                   {"lbr", 41, 40},
                                   {"VECR_XMM", 49},
                                   {"GPR", 61},
                                   {"AUX", 62},
                                   {"EN", 63}};
constexpr Field kPebsBaseFields[] = {{"size", 3, 0}};
constexpr Field kPebsIndexFields[] = {{"wr", 26, 4}, {"FULL", 31}, {"EN", 32}, {"thresh", 58, 36}};
constexpr Field kCapabilityFields[] = {
    {"lbr_format", 5, 0},     {"PEBS_TRAP", 6},           {"PEBS_ARCH_REG", 7},
    {"pebs_format", 11, 8},   {"SMM_FREEZE", 12},         {"FULL_WIDTH_WRITE", 13},
    {"PEBS_BASELINE", 14},    {"PERF_METRICS", 15},       {"PEBS_OUTPUT_PT", 16},
    {"PEBS_TIMING_INFO", 17}, {"RDPMC_METRICS_CLEAR", 19}};
constexpr Field kMetricsFields[] = {
    {"retiring", 7, 0},    {"bad_spec", 15, 8},       {"fe_bound", 23, 16},  {"be_bound", 31, 24},
    {"heavy_ops", 39, 32}, {"br_mispredict", 47, 40}, {"fetch_lat", 55, 48}, {"mem_bound", 63, 56}};

std::string fixed_control_fields(const Features& /*features*/, std::uint64_t value) {
  std::string text;
  for (unsigned fixed = 0; fixed < kMaxFixedCounters; ++fixed) {
    const std::uint64_t own = value >> (4 * fixed) & (bits(3, 0) | bits(35, 32));
    std::string flags = FieldText(own).add(kFixedFields).text();
    std::replace(flags.begin(), flags.end(), ' ', '|');
    add_word(text, own == 0 ? "" : "FIXED" + std::to_string(fixed) + "=" + flags);
  }
  return text;
}

std::string pebs_enable_fields(const Features& features, std::uint64_t value) {
  FieldText fields(value);
  if (features.version >= 5) {
    return fields.add_counters().text();
  }
  return fields.add_row("PMC", 0, 32)
      .add_row("LOAD_LATENCY", 32, 8)
      .add(kOldPebsEnableFields)
      .text();
}

std::string data_cfg_fields(const Features& /*features*/, std::uint64_t value) {
  return FieldText(value).add(kDataCfgFields).add_row("PMC", 32, 16).add_row("FIXED", 48, 8).text();
}

std::string in_use_fields(const Features& /*features*/, std::uint64_t value) {
  return FieldText(value).add_counters().add(kInUseFields).text();
}

std::string as_status(const Features& /*features*/, std::uint64_t value) {
  return status_fields(value);
}

bool has_counter(const Features& features, unsigned index) {
  return has_bit(features.type->counters, index);
}

bool has_v6_block(const Features& features, unsigned index) {
  return features.version >= 6 && has_counter(features, index);
}

bool has_cfg_b(const Features& features, unsigned index) {
  return has_v6_block(features, index) && has_bit(features.reloadable, index);
}

bool has_cfg_c(const Features& features, unsigned index) {
  return has_v6_block(features, index) &&
         (has_bit(features.reloadable, index) || features.has_arch_pebs());
}

// A register with no writable bit refuses even 0.
bool fits(std::uint64_t value, std::uint64_t writable) {
  return writable != 0 && (value & ~writable) == 0;
}

// Parts that most rules are made of.
template <std::uint64_t State::*kMember>
constexpr auto kLoad = [](const Perfmon& pmu, unsigned) { return pmu.state.*kMember; };
template <std::uint64_t State::*kMember>
constexpr auto kStore =
    [](Perfmon& pmu, unsigned, std::uint64_t value) { pmu.state.*kMember = value; };
template <std::uint64_t kWritable>
constexpr auto kBits =
    [](const Perfmon&, unsigned, std::uint64_t value) { return fits(value, kWritable); };
template <std::uint64_t Features::*kWritable>
constexpr auto kBitsOf = [](const Perfmon& pmu, unsigned, std::uint64_t value) {
  return fits(value, pmu.state.features.*kWritable);
};
constexpr auto kAnyValue = kBits<bits(63, 0)>;

// Whether this is an older address of counter 8 or up, and those are chosen to fault.
bool is_refused(const Choices& choices, std::uint32_t address, unsigned index) {
  return choices.high_legacy_address == Choices::Access::faults && address < kV6Blocks &&
         index >= 8 && index < kFirstFixed;
}

bool is_canonical(const Perfmon& /*pmu*/, unsigned /*index*/, std::uint64_t address) {
  const std::uint64_t top = field(address, 63, 47);
  return top == 0 || top == bits(16, 0);
}

}  // namespace

struct Perfmon::Msrs {
  static std::uint64_t read_counter(const Perfmon& pmu, unsigned n) { return pmu.bank_.value(n); }
  static void write_whole(Perfmon& pmu, unsigned n, std::uint64_t all) {
    pmu.write_counter(n, all);
  }

  static void write_sign_extended(Perfmon& pmu, unsigned n, std::uint64_t value) {
    pmu.write_counter(n, std::int64_t{static_cast<std::int32_t>(value)});
  }

  static bool fits_fixed_counter(const Perfmon& pmu, unsigned /*index*/, std::uint64_t value) {
    return value <= kCounterMask || pmu.choices().wide_fixed_write != Choices::WideWrite::faults;
  }

  // The rules that more than one row has.
  static constexpr Rule kFullWidth = {read_counter, kBits<kCounterMask>, write_whole,
                                      Role::counter};
  static constexpr Rule kFixed = {read_counter, fits_fixed_counter, write_whole, Role::counter};
  static constexpr Rule kSelect = {
      [](auto& pmu, auto n) { return pmu.state.selects[n]; },
      [](auto& pmu, auto n, auto value) { return fits(value, pmu.writable_select_bits(n)); },
      [](auto& pmu, auto n, auto value) { pmu.write_select(n, value); }};
  static constexpr Rule kCfgB = {[](auto& pmu, auto n) { return pmu.state.causes[n]; },
                                 kBitsOf<&Features::causes_bits>,
                                 [](auto& pmu, auto n, auto value) { pmu.write_causes(n, value); }};
  static constexpr Rule kCfgC = {[](auto& pmu, auto n) { return pmu.state.configs[n]; },
                                 kBitsOf<&Features::config_bits>,
                                 [](auto& pmu, auto n, auto value) { pmu.write_config(n, value); }};

  static constexpr Msr<Features, Rule> kAll[] = {
      {.at = kPmcs,
       .names = "PMC# IA32_PMC# MSR_IA32_PERFCTR# MSR_ARCH_PERFMON_PERFCTR#",
       .about = "General counter #, written as 32 signed bits",
       .fields = as_count,
       .exists = has_counter,
       .rule = {read_counter, kAnyValue, write_sign_extended, Role::counter}},
      {.at = kSelects,
       .names = "PERFEVTSEL# IA32_PERFEVTSEL# MSR_ARCH_PERFMON_EVENTSEL# MSR_P6_EVNTSEL#",
       .about = "Event select of general counter #",
       .fields = by_name<kSelectFields>,
       .exists = has_counter,
       .rule = kSelect},
      {.at = kFixedCounters,
       .names = "FIXED_CTR# IA32_FIXED_CTR# MSR_CORE_PERF_FIXED_CTR# MSR_ARCH_PERFMON_FIXED_CTR#",
       .about = "Fixed counter #",
       .fields = as_count,
       .exists = has_counter,
       .rule = kFixed},
      {.at = {0x329},
       .names = "PERF_METRICS IA32_PERF_METRICS MSR_PERF_METRICS",
       .about = "Topdown shares of fixed counter 3",
       .fields = by_name<kMetricsFields>,
       .exists = [](auto& has, auto) { return has.metrics; },
       .rule = {[](auto& pmu, auto) { return pmu.metrics(); }, kAnyValue,
                [](auto& pmu, auto, auto value) { pmu.state.topdown.write(pmu.bank_, value); }}},
      {.at = {0x345},
       .names = "PERF_CAPABILITIES IA32_PERF_CAPABILITIES MSR_IA32_PERF_CAPABILITIES",
       .about = "PEBS format and other features",
       .fields = by_name<kCapabilityFields>,
       .rule = {[](auto& pmu, auto) { return pmu.state.features.type->perf_capabilities; }}},
      {.at = {0x38d},
       .names = "FIXED_CTR_CTRL IA32_FIXED_CTR_CTRL MSR_CORE_PERF_FIXED_CTR_CTRL "
                "MSR_ARCH_PERFMON_FIXED_CTR_CTRL",
       .about = "Rings and interrupts of the fixed counters",
       .fields = fixed_control_fields,
       .rule = {kLoad<&State::fixed_ctrl>,
                [](auto& pmu, auto, auto value) { return fits(value, pmu.writable_fixed_bits()); },
                [](auto& pmu, auto, auto value) { pmu.write_fixed_ctrl(value); }}},
      {.at = {0x38e},
       .names = "GLOBAL_STATUS IA32_PERF_GLOBAL_STATUS MSR_CORE_PERF_GLOBAL_STATUS",
       .about = "Overflow bits",
       .fields = as_status,
       .rule = {kLoad<&State::status>}},
      {.at = {0x38f},
       .names = "GLOBAL_CTRL IA32_PERF_GLOBAL_CTRL MSR_CORE_PERF_GLOBAL_CTRL",
       .about = "An enable bit for each counter",
       .fields = as_status,
       .rule = {kLoad<&State::global_ctrl>, kBitsOf<&Features::global_ctrl_bits>,
                kStore<&State::global_ctrl>}},
      {.at = {0x390},
       .names = "GLOBAL_STATUS_RESET IA32_PERF_GLOBAL_STATUS_RESET IA32_PERF_GLOBAL_OVF_CTRL "
                "MSR_CORE_PERF_GLOBAL_OVF_CTRL GLOBAL_OVF_CTRL STATUS_RESET OVF_CTRL",
       .about = "Clears bits of GLOBAL_STATUS",
       .fields = as_status,
       .rule = {.accepts = kBitsOf<&Features::status_bits>,
                .write = [](auto& pmu, auto, auto value) { pmu.clear_status(value); },
                .role = Role::status_reset}},
      {.at = {0x391},
       .names = "GLOBAL_STATUS_SET IA32_PERF_GLOBAL_STATUS_SET MSR_CORE_PERF_GLOBAL_STATUS_SET "
                "STATUS_SET",
       .about = "Sets bits of GLOBAL_STATUS",
       .fields = as_status,
       .exists = [](auto& has, auto) { return has.version >= 4; },
       .rule = {.accepts = kBitsOf<&Features::status_bits>,
                .write = [](auto& pmu, auto, auto value) { pmu.set_status(value); }}},
      {.at = {0x392},
       .names = "GLOBAL_INUSE IA32_PERF_GLOBAL_INUSE",
       .about = "Which counters are programmed",
       .fields = in_use_fields,
       .exists = [](auto& has, auto) { return has.version >= 4; },
       .rule = {[](auto& pmu, auto) { return pmu.in_use(); }}},
      {.at = {0x3f1},
       .names = "PEBS_ENABLE IA32_PEBS_ENABLE MSR_IA32_PEBS_ENABLE",
       .about = "A PEBS enable bit for each counter",
       .fields = pebs_enable_fields,
       .exists = [](auto& has, auto) { return has.type->pebs_counters && !has.has_arch_pebs(); },
       .rule = {kLoad<&State::pebs_enable>, kBitsOf<&Features::pebs_enable_bits>,
                [](auto& pmu, auto, auto value) { pmu.write_pebs_enable(value); }}},
      {.at = {static_cast<std::uint32_t>(Register::pebs_data_cfg)},
       .names = "PEBS_DATA_CFG MSR_PEBS_DATA_CFG",
       .about = "The groups in an adaptive PEBS record",
       .fields = data_cfg_fields,
       .exists = [](auto& has, auto) { return has.adaptive_pebs; },
       .rule = {kLoad<&State::data_cfg>, kBitsOf<&Features::data_cfg_bits>,
                kStore<&State::data_cfg>}},
      {.at = {0x3f4},
       .names = "PEBS_BASE IA32_PEBS_BASE MSR_IA32_PEBS_BASE",
       .about = "The address and size of the architectural PEBS buffer",
       .fields = [](auto& has, auto value) { return by_name<kPebsBaseFields>(has, value & 0xfff); },
       .exists = [](auto& has, auto) { return has.has_arch_pebs(); },
       .rule = {kLoad<&State::pebs_base>, kBits<bits(63, 12) | bits(3, 0)>,
                kStore<&State::pebs_base>}},
      {.at = {static_cast<std::uint32_t>(Register::pebs_index)},
       .names = "PEBS_INDEX IA32_PEBS_INDEX MSR_IA32_PEBS_INDEX",
       .about = "Its write offset and threshold",
       .fields = by_name<kPebsIndexFields>,
       .exists = [](auto& has, auto) { return has.has_arch_pebs(); },
       .rule = {kLoad<&State::pebs_index>, kAnyValue,
                [](auto& pmu, auto, auto value) { pmu.state.pebs_index = value & kIndexBits; }}},
      {.at = {0x4c1, kMaxGeneralCounters},
       .alias_of = kPmcs,
       .names = "A_PMC# IA32_A_PMC# MSR_IA32_PMC#",
       .about = "General counter #",
       .fields = as_count,
       .exists = [](auto& has, auto n) { return has.full_width_writes && has_counter(has, n); },
       .rule = kFullWidth},
      {.at = {0x600},
       .names = "DS_AREA IA32_DS_AREA MSR_IA32_DS_AREA",
       .about = "The address of the debug store area",
       .rule = {kLoad<&State::ds_area>, is_canonical, kStore<&State::ds_area>}},

      // From version 6, each counter has a block of four addresses.
      {.at = {kV6Blocks, kMaxGeneralCounters, 4},
       .alias_of = kPmcs,
       .names = "V6_GP#_CTR IA32_PMC_GP#_CTR MSR_IA32_PMC_V6_GP#_CTR",
       .about = "General counter #",
       .fields = as_count,
       .exists = has_v6_block,
       .rule = kFullWidth},
      {.at = {0x1901, kMaxGeneralCounters, 4},
       .alias_of = kSelects,
       .names = "V6_GP#_CFG_A IA32_PMC_GP#_CFG_A MSR_IA32_PMC_V6_GP#_CFG_A",
       .about = "Event select of general counter #",
       .fields = by_name<kSelectFields>,
       .exists = has_v6_block,
       .rule = kSelect},
      {.at = {0x1902, kMaxGeneralCounters, 4},
       .names = "V6_GP#_CFG_B IA32_PMC_GP#_CFG_B MSR_IA32_PMC_V6_GP#_CFG_B",
       .about = "The overflows that reload general counter #",
       .fields = as_status,
       .exists = has_cfg_b,
       .rule = kCfgB},
      {.at = {0x1903, kMaxGeneralCounters, 4},
       .names = "V6_GP#_CFG_C IA32_PMC_GP#_CFG_C MSR_IA32_PMC_V6_GP#_CFG_C",
       .about = "Reload value and PEBS groups of general counter #",
       .fields = by_name<kConfigFields>,
       .exists = has_cfg_c,
       .rule = kCfgC},
      {.at = {0x1980, kMaxFixedCounters, 4, kFirstFixed},
       .alias_of = kFixedCounters,
       .names = "V6_FX#_CTR IA32_PMC_FX#_CTR MSR_IA32_PMC_V6_FX#_CTR",
       .about = "Fixed counter #",
       .fields = as_count,
       .exists = has_v6_block,
       .rule = kFixed},
      {.at = {0x1982, kMaxFixedCounters, 4, kFirstFixed},
       .names = "V6_FX#_CFG_B IA32_PMC_FX#_CFG_B MSR_IA32_PMC_V6_FX#_CFG_B",
       .about = "The overflows that reload fixed counter #",
       .fields = as_status,
       .exists = has_cfg_b,
       .rule = kCfgB},
      {.at = {0x1983, kMaxFixedCounters, 4, kFirstFixed},
       .names = "V6_FX#_CFG_C IA32_PMC_FX#_CFG_C MSR_IA32_PMC_V6_FX#_CFG_C",
       .about = "Reload value and PEBS groups of fixed counter #",
       .fields = by_name<kConfigFields>,
       .exists = has_cfg_c,
       .rule = kCfgC},
  };
};

constexpr MsrTable<Features, Rule> kMsrs(Perfmon::Msrs::kAll,
                                         [](const Profile&, const CoreType& type) {
                                           return features_of(type);
                                         });

const MsrCatalog& msr_catalog() {
  return kMsrs;
}

std::optional<std::uint64_t> Perfmon::read(std::uint32_t address, bool is_debug) const {
  const auto msr = kMsrs.find(address);
  if (!msr.exists(state.features)) {
    return core_.storage.read(address);
  }
  if (is_refused(choices(), address, msr.index)) {
    return std::nullopt;
  }
  const std::uint64_t value = msr->read != nullptr ? msr->read(*this, msr.index) : 0;
  if (msr->role == Role::counter && !is_debug) {
    bank_.observe(Observation::Kind::counter_read, msr.index, value);
  }
  return value;
}

bool Perfmon::write(std::uint32_t address, std::uint64_t value) {
  const auto msr = kMsrs.find(address);
  if (!msr.exists(state.features)) {
    return core_.storage.write(address, value);
  }
  if (is_refused(choices(), address, msr.index) || msr->accepts == nullptr ||
      !msr->accepts(*this, msr.index, value)) {
    return false;
  }
  core_.stalled = 0;
  msr->write(*this, msr.index, value);
  update_enables();
  return true;
}

std::optional<unsigned> Perfmon::counter_at(std::uint32_t address) const {
  const auto msr = kMsrs.find(address);
  const bool is_counter = msr.exists(state.features) && msr->role == Role::counter;
  return is_counter ? std::optional(msr.index) : std::nullopt;
}

bool Perfmon::acknowledges(std::uint32_t address) {
  const auto msr = kMsrs.find(address);
  return msr && msr->role == Role::status_reset;
}

std::string status_fields(std::uint64_t value) {
  return FieldText(value).add_counters().add(kStatusFields).text();
}

std::string metrics_fields(std::uint64_t value) {
  return FieldText(value).add(kMetricsFields).text();
}

std::string rdpmc_fields_of(std::uint32_t index, std::uint64_t value) {
  if (index == kMetricsPmc) {
    return "PERF_METRICS: " + metrics_fields(value);
  }
  return (has_bit(index, 30) ? "FIXED" : "PMC") + std::to_string(field(index, 15, 0)) + ": " +
         counter_text(value);
}

}  // namespace pmusim::model::intel
