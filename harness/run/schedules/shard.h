#pragma once

#include <cstdint>

#include "harness/scenario/text.h"

namespace pmusim {

// One machine's share of a search: every Nth piece of the work.
struct Shard {
  static constexpr unsigned kMost = 100'000;

  unsigned index = 1;  // from 1 to `count`
  unsigned count = 1;

  bool owns(std::uint64_t piece) const { return piece % count == index - 1; }
};

Shard parse_shard(const Text& text);  // "K/N"; throws InputError

}  // namespace pmusim
