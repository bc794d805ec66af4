#include "model/amd/register_fields.h"

#include "model/amd/register_map.h"
#include "model/core/common_bits.h"
#include "model/core/fields.h"

namespace pmusim::model::amd {
namespace {

constexpr Field kCoreSelectFields[] = {
    {"event", 7, 0},           {"event_high", 35, 32}, {"umask", 15, 8},
    {"USR", kSelectUser},      {"OS", kSelectKernel},  {"EDGE", kSelectEdge},
    {"INT", kSelectInterrupt}, {"EN", kSelectEnable},  {"INV", kSelectInvert},
    {"cmask", 31, 24},         {"GUESTONLY", 40},      {"HOSTONLY", 41}};
constexpr Field kL3SelectFields[] = {
    {"event", 7, 0},       {"umask", 15, 8},     {"EN", kSelectEnable}, {"coreid", 44, 42},
    {"EN_ALL_SLICES", 46}, {"EN_ALL_CORES", 47}, {"slice", 51, 48},     {"threadmask", 63, 56}};
constexpr Field kFabricSelectFields[] = {{"event", 7, 0},        {"event_high", 37, 32},
                                         {"event_top", 60, 59},  {"umask", 15, 8},
                                         {"umask_high", 27, 24}, {"EN", kSelectEnable}};
constexpr Field kControllerSelectFields[] = {{"event", 7, 0}, {"rdwrmask", 9, 8}, {"EN", 31}};
constexpr Field kGlobalFields[] = {{"LBRS_FROZEN", kLbrsFrozen},
                                   {"COUNTERS_FROZEN", kCountersFrozen}};

std::span<const Field> select_fields_of(Unit unit) {
  switch (unit) {
    case Unit::core:
      return kCoreSelectFields;
    case Unit::l3:
      return kL3SelectFields;
    case Unit::data_fabric:
      return kFabricSelectFields;
    default:
      return kControllerSelectFields;
  }
}

}  // namespace

std::string fields_of(const Profile& profile, std::uint32_t address, std::uint64_t value) {
  if (address >= kGlobalStatus && address <= kGlobalStatusSet) {
    return FieldText(value).add_row("PMC", 0, kMaxAmdCounters).add(kGlobalFields).text();
  }
  std::optional<PairRegister> pair = decode_core(core_shape(profile.core_types.front()), address);
  pair = pair ? pair : decode_shared(profile.uncore, address);
  if (!pair || value == 0) {
    return "";
  }
  return pair->is_counter ? counter_text(value)
                          : FieldText(value).add(select_fields_of(pair->unit)).text();
}

}  // namespace pmusim::model::amd
