#pragma once

#include <cstdint>
#include <string_view>

#include "harness/support/document.h"

// Reads numbers, rates and times as users write them.
namespace pmusim {

struct Fraction {
  std::uint64_t numerator = 0;
  std::uint64_t denominator = 1;  // in lowest terms, at most 2^32
};

// A length of time as written. It becomes cycles once the clock rate is known.
struct Duration {
  std::uint64_t amount = 0;
  bool in_nanoseconds = false;  // else cycles

  // Rounds to the nearest cycle; saturates.
  std::uint64_t cycles(std::uint64_t frequency_hz) const;
};

// All of these throw InputError at `place`.
// 12, 0x1f, 0b11, 1_000, 1e6, 2^48, 100MiB, 3GHz, and sums and differences such as 2^48+5.
std::uint64_t parse_number(std::string_view text, const Place& place);
Fraction parse_fraction(std::string_view text, const Place& place);  // also 0.25 and 1/3
Duration parse_duration(std::string_view text, const Place& place);  // also 20us, 1.5ms, 1s
std::int64_t parse_signed_number(std::string_view text, const Place& place);  // also -2^47+1

std::uint64_t number_of(const Node& node);
bool boolean_of(const Node& node);

}  // namespace pmusim
