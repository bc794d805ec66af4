#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/search/coverage/blocks.h"

namespace pmusim::hunt {

enum class Closeness : std::uint8_t { far, changed_function, changed_line };

// The code that a hunt tries to run: each line and each function that the patches change.
class PatchTargets {
 public:
  using Target = std::uint32_t;

  explicit PatchTargets(Driver& driver);

  std::size_t size() const { return closeness_.size(); }  // 0 without a patch
  Closeness closeness(Target target) const { return closeness_[target]; }
  std::span<const Target> targets_at(coverage::Block block) const { return by_block_[block]; }

 private:
  std::vector<Closeness> closeness_;
  std::vector<std::vector<Target>> by_block_;
};

}  // namespace pmusim::hunt
