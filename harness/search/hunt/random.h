#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <random>
#include <span>

namespace pmusim::hunt {

// The standard fixes an engine's numbers but not those of its distributions, hence these.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) {
    std::seed_seq sequence{seed, seed >> 32, stream, stream >> 32};
    engine_.seed(sequence);
  }

  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return least + below(most - least + 1);
  }
  bool chance(unsigned percent) { return below(100) < percent; }
  // From 1 to 2^bits, each length as likely as another.
  std::uint64_t magnitude(unsigned bits) { return 1 + below(std::uint64_t{2} << below(bits)); }

  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }
  template <typename Values>
  auto& among(Values&& values) {
    return values[below(values.size())];
  }

  // An index, in proportion to its weight. At least one must be above 0.
  std::size_t weighted(std::span<const std::uint64_t> weights) {
    std::uint64_t left = below(std::accumulate(weights.begin(), weights.end(), std::uint64_t{0}));
    std::size_t index = 0;
    while (left >= weights[index]) {
      left -= weights[index++];
    }
    return index;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace pmusim::hunt
