#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "harness/search/coverage/blocks.h"

// What must have run for a line to count as run.
namespace pmusim::coverage {

using AnyOf = std::vector<Block>;  // ascending; some may have kJumpTaken
using Proof = std::vector<AnyOf>;  // all of them

// If `ran` tells of no jumps at all, a jump counts as taken when its block has run.
inline bool is_met(const Proof& proof, const std::set<Block>& ran) {
  const Block mask = !ran.empty() && *ran.rbegin() >= kJumpTaken ? ~Block{0} : ~kJumpTaken;
  return std::ranges::all_of(proof, [&](const AnyOf& blocks) {
    return std::ranges::any_of(blocks, [&](Block block) { return ran.contains(block & mask); });
  });
}

inline void unite(AnyOf& blocks, const AnyOf& more) {
  blocks.insert(blocks.end(), more.begin(), more.end());
  std::ranges::sort(blocks);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
}

}  // namespace pmusim::coverage
