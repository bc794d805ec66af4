#include "model/intel/register_fields.h"

#include <algorithm>

#include "model/core/bits.h"
#include "model/core/common_bits.h"
#include "model/core/fields.h"
#include "model/intel/arch_record.h"

namespace pmusim::model::intel {
namespace {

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

std::string fixed_control_fields(std::uint64_t value) {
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

}  // namespace

std::string status_fields(std::uint64_t value) {
  return FieldText(value).add_counters().add(kStatusFields).text();
}

std::string metrics_fields(std::uint64_t value) {
  return FieldText(value).add(kMetricsFields).text();
}

std::string fields_of(const Features& features, std::uint32_t address, std::uint64_t value) {
  FieldText fields(value);
  switch (value == 0 ? Register::none : decode(features, address).name) {
    case Register::pmc:
    case Register::a_pmc:
    case Register::fixed_ctr:
      return counter_text(value);
    case Register::perfevtsel:
      return fields.add(kSelectFields).text();
    case Register::perf_metrics:
      return metrics_fields(value);
    case Register::perf_capabilities:
      return fields.add(kCapabilityFields).text();
    case Register::fixed_ctr_ctrl:
      return fixed_control_fields(value);
    case Register::global_status:
    case Register::global_ctrl:
    case Register::status_reset:
    case Register::status_set:
    case Register::cfg_b:
      return status_fields(value);
    case Register::global_inuse:
      return fields.add_counters().add(kInUseFields).text();
    case Register::pebs_enable:
      return pebs_enable_fields(features, value);
    case Register::pebs_data_cfg:
      return fields.add(kDataCfgFields).add_row("PMC", 32, 16).add_row("FIXED", 48, 8).text();
    case Register::pebs_base:
      return FieldText(value & bits(11, 0)).add(kPebsBaseFields).text();
    case Register::pebs_index:
      return fields.add(kPebsIndexFields).text();
    case Register::cfg_c:
      return fields.add(kConfigFields).text();
    case Register::ds_area:
    case Register::none:
      break;
  }
  return "";
}

std::string rdpmc_fields_of(std::uint32_t index, std::uint64_t value) {
  if (index == kMetricsPmc) {
    return "PERF_METRICS: " + metrics_fields(value);
  }
  return (has_bit(index, 30) ? "FIXED" : "PMC") + std::to_string(field(index, 15, 0)) + ": " +
         counter_text(value);
}

}  // namespace pmusim::model::intel
