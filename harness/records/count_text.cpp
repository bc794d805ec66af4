#include "harness/records/count_text.h"

#include <fmt/format.h>

namespace pmusim {

std::string count_text(std::uint64_t count) {
  constexpr unsigned kUnitBits = 47;
  constexpr std::int64_t kNear = 1'000'000'000;
  const auto value = static_cast<std::int64_t>(count);
  const std::int64_t units = ((value >> (kUnitBits - 1)) + 1) >> 1;
  const auto rest =
      static_cast<std::int64_t>(count - (static_cast<std::uint64_t>(units) << kUnitBits));
  if (units == 0 || rest <= -kNear || rest >= kNear) {
    return std::to_string(value);
  }
  const bool is_even = units % 2 == 0;
  const std::int64_t factor = is_even ? units / 2 : units;
  const std::string times = factor == 1 ? "" : factor == -1 ? "-" : fmt::format("{}*", factor);
  return fmt::format("{}2^{}{}", times, is_even ? kUnitBits + 1 : kUnitBits,
                     rest == 0 ? "" : fmt::format("{:+}", rest));
}

std::string range_text(const record::Range& range) {
  return range.low == range.high ? count_text(range.low)
                                 : count_text(range.low) + ".." + count_text(range.high);
}

}  // namespace pmusim
