#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <string_view>

namespace pmusim::record {

// For the types that a SideBand can have.
constexpr std::string_view side_band_name(std::uint32_t type) {
  switch (type) {
    case PERF_RECORD_FORK:
      return "FORK";
    case PERF_RECORD_EXIT:
      return "EXIT";
    case PERF_RECORD_COMM:
      return "COMM";
    case PERF_RECORD_MMAP:
      return "MMAP";
    case PERF_RECORD_CGROUP:
      return "CGROUP";
    case PERF_RECORD_READ:
      return "READ";
    case PERF_RECORD_THROTTLE:
      return "THROTTLE";
    case PERF_RECORD_UNTHROTTLE:
      return "UNTHROTTLE";
    default:
      return "SWITCH";
  }
}

}  // namespace pmusim::record
