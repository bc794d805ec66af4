#pragma once

#include <cstdint>

namespace pmusim::exports {

// The files that can be made of one run.
enum class Format : std::uint8_t { html, vcd, perfetto, perf_data };

}  // namespace pmusim::exports
