#pragma once

#include <algorithm>
#include <vector>

#include "harness/drivers/image/image.h"

namespace pmusim::symbols {

struct Range {
  Address begin = 0;
  Address end = 0;  // exclusive

  bool contains(Address address) const { return begin <= address && address < end; }
  bool empty() const { return begin >= end; }
};

// In no order. They may overlap or be empty.
using Ranges = std::vector<Range>;

inline bool contains(const Ranges& ranges, Address address) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](const Range& range) { return range.contains(address); });
}

}  // namespace pmusim::symbols
