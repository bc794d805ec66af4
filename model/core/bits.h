#pragma once

#include <bit>
#include <cstdint>

namespace pmusim::model {

constexpr std::uint64_t bit(unsigned position) {
  return std::uint64_t{1} << position;
}

constexpr bool has_bit(std::uint64_t word, unsigned position) {
  return position < 64 && ((word >> position) & 1) != 0;
}

// A mask of bits high:low, both included, as the manuals write them.
constexpr std::uint64_t bits(unsigned high, unsigned low) {
  return (~std::uint64_t{0} >> (63 - high + low)) << low;
}

constexpr std::uint64_t field(std::uint64_t word, unsigned high, unsigned low) {
  return (word & bits(high, low)) >> low;
}

constexpr std::uint64_t with_bit(std::uint64_t word, unsigned position, bool set) {
  return set ? word | bit(position) : word & ~bit(position);
}

// The positions of a word's set bits, lowest first, for a range-based for.
class SetBits {
 public:
  explicit constexpr SetBits(std::uint64_t word) : word_(word) {}

  constexpr SetBits begin() const { return *this; }
  static constexpr SetBits end() { return SetBits(0); }
  constexpr unsigned operator*() const { return std::countr_zero(word_); }
  constexpr void operator++() { word_ &= word_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  std::uint64_t word_;
};

}  // namespace pmusim::model
