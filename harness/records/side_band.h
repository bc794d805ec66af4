#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <string_view>

namespace pmusim::record {

// For the types that a SideBand can have.
constexpr std::string_view side_band_name(std::uint32_t type) {
  return type == PERF_RECORD_FORK   ? "FORK"
         : type == PERF_RECORD_EXIT ? "EXIT"
         : type == PERF_RECORD_COMM ? "COMM"
         : type == PERF_RECORD_MMAP ? "MMAP"
                                    : "SWITCH";
}

}  // namespace pmusim::record
