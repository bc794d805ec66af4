#include "model/intel/register_map.h"

#include "model/core/bits.h"

namespace pmusim::model::intel {
namespace {

std::uint64_t only_if(bool condition, std::uint64_t mask) {
  return condition ? mask : 0;
}

std::uint64_t select_bits(const CoreType& type, bool adaptive_pebs) {
  const bool tsx = (listed_cpuid(type, 7)[1] & (bit(4) | bit(11))) != 0;
  const bool lbr_logging = field(listed_cpuid(type, 0x1c)[2], 19, 16) != 0;
  const std::uint32_t extensions = listed_cpuid(type, 0x23)[1];
  return bits(31, 0) | only_if(tsx, bits(33, 32)) | only_if(adaptive_pebs, bit(kSelectAdaptive)) |
         only_if(lbr_logging, bit(35)) | only_if(has_bit(extensions, 0), bits(47, 40)) |
         only_if(has_bit(extensions, 1), bit(36)) |
         only_if(has_bit(extensions, 2), bit(kSelectNoUserRdpmc));
}

std::uint64_t fixed_ctrl_bits(const Features& features) {
  const std::uint64_t of_first =
      bits(3, 0) | only_if(features.adaptive_pebs, bit(32)) |
      only_if(has_bit(features.select_bits, kSelectNoUserRdpmc), bit(33));
  std::uint64_t mask = 0;
  for (const unsigned fixed : SetBits(features.type->counters >> kFirstFixed)) {
    mask |= of_first << (4 * fixed);
  }
  return mask;
}

}  // namespace

Features features_of(const CoreType& type) {
  const std::uint64_t capabilities = type.perf_capabilities;
  Features features{.type = &type,
                    .version = static_cast<unsigned>(field(listed_cpuid(type, 0xa)[0], 7, 0)),
                    .pebs_format = static_cast<unsigned>(field(capabilities, 11, 8)),
                    .full_width_writes = has_bit(capabilities, 13),
                    .adaptive_pebs = has_bit(capabilities, 14),
                    .metrics = type.topdown_metrics != 0,
                    .metrics_clear = has_bit(capabilities, 19)};
  features.any_thread = features.version >= 3 && !has_bit(listed_cpuid(type, 0xa)[3], 15);
  const CpuidWords reload = listed_cpuid(type, 0x23, 2);
  features.reloadable = reload[0] | std::uint64_t{reload[1]} << kFirstFixed;
  features.causes_bits = reload[2] | std::uint64_t{reload[3]} << kFirstFixed;
  const std::uint64_t groups = std::uint64_t{listed_cpuid(type, 0x23, 4)[1]} << 32;
  features.config_bits = bits(31, 0) | only_if(features.has_arch_pebs(), groups | bit(63));
  features.select_bits = select_bits(type, features.adaptive_pebs);
  features.fixed_ctrl_bits = fixed_ctrl_bits(features);
  features.global_ctrl_bits = type.counters | only_if(features.metrics, bit(kMetricsBit));
  features.status_bits = features.global_ctrl_bits | bits(63, 61) |
                         bit(features.threshold_status_bit()) |
                         only_if(features.version >= 4, bits(60, 58) | bit(55));
  // Before version 5 the upper half holds the load-latency and precise-store enables.
  features.pebs_enable_bits =
      type.pebs_counters | only_if(features.version < 5, type.pebs_counters << 32 | bit(63));
  features.data_cfg_bits =
      bits(3, 0) | bits(31, 24) | only_if(features.pebs_format >= 6, bits(5, 4) | bits(55, 32));
  return features;
}

}  // namespace pmusim::model::intel
