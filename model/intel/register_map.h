#pragma once

#include <cstdint>

#include "model/core/profile.h"

namespace pmusim::model::intel {

inline constexpr unsigned kSelectAnyThread = 21;
inline constexpr unsigned kSelectAdaptive = 34;
inline constexpr unsigned kSelectNoUserRdpmc = 37;
inline constexpr unsigned kMetricsBit = 48;               // in GLOBAL_CTRL and GLOBAL_STATUS
inline constexpr std::uint32_t kMetricsPmc = 0x20000000;  // RDPMC's operand
inline constexpr unsigned kArchPebsFormat = 15;
inline constexpr unsigned kSlotsCounter = kFirstFixed + 3;

// What a core type has, worked out from its CPUID words and PERF_CAPABILITIES.
struct Features {
  const CoreType* type = nullptr;
  unsigned version = 0;
  unsigned pebs_format = 0;
  bool full_width_writes = false;
  bool adaptive_pebs = false;
  bool metrics = false;
  bool metrics_clear = false;
  bool any_thread = false;
  std::uint64_t reloadable = 0;  // by auto counter reload
  // The bits that a write may set.
  std::uint64_t select_bits = 0;
  std::uint64_t fixed_ctrl_bits = 0;
  std::uint64_t global_ctrl_bits = 0;
  std::uint64_t status_bits = 0;
  std::uint64_t pebs_enable_bits = 0;
  std::uint64_t data_cfg_bits = 0;
  std::uint64_t causes_bits = 0;
  std::uint64_t config_bits = 0;

  bool has_arch_pebs() const { return pebs_format == kArchPebsFormat; }
  unsigned threshold_status_bit() const { return has_arch_pebs() ? 54 : 62; }
};

Features features_of(const CoreType& type);

// Each value is the address of the register, or of the first in its row.
enum class Register : std::uint32_t {
  none = 0,
  pmc = 0xc1,
  perfevtsel = 0x186,
  fixed_ctr = 0x309,
  perf_metrics = 0x329,
  perf_capabilities = 0x345,
  fixed_ctr_ctrl = 0x38d,
  global_status = 0x38e,
  global_ctrl = 0x38f,
  status_reset = 0x390,
  status_set = 0x391,
  global_inuse = 0x392,
  pebs_enable = 0x3f1,
  pebs_data_cfg = 0x3f2,
  pebs_base = 0x3f4,
  pebs_index = 0x3f5,
  a_pmc = 0x4c1,
  ds_area = 0x600,
  cfg_b = 0x1902,
  cfg_c = 0x1903,
};

struct Decoded {
  Register name = Register::none;
  unsigned index = 0;  // of the counter that it holds or controls

  bool is_counter() const {
    return name == Register::pmc || name == Register::a_pmc || name == Register::fixed_ctr;
  }
};

// A version 6 address decodes as the older register that behaves the same.
Decoded decode(const Features& features, std::uint32_t address);

inline constexpr std::uint32_t kV6General = 0x1900;
inline constexpr std::uint32_t kV6Fixed = 0x1980;
inline constexpr std::uint32_t kV6End = 0x1a00;

}  // namespace pmusim::model::intel
