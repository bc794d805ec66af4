#pragma once

#include <cstdint>

#include "model/core/profile.h"

// Which of Intel's registers and bits a core type has.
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

// The addresses that are needed outside the table in msrs.cpp.
enum class Register : std::uint32_t { pebs_data_cfg = 0x3f2, pebs_index = 0x3f5 };

}  // namespace pmusim::model::intel
