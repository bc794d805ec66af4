#pragma once

#include <cstdint>
#include <string>

#include "harness/records/records.h"

namespace pmusim {

// A count for people: 1010, or 2^48+5 where it is near a multiple of a counter's range.
std::string count_text(std::uint64_t count);
std::string range_text(const record::Range& range);

}  // namespace pmusim
