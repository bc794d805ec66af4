#pragma once

#include <cstdint>
#include <optional>

#include "model/core/architecture.h"

namespace pmusim::model::amd {

// BRS, the branch sampling of Zen 3. When the chosen counter overflows, it records the next 16
// taken branches, and holds the PMI back until it has them.
//
// Assumption: it also gives up when the work ends or is interrupted, where a real CPU would soon
// take the rest of the branches in the kernel.
class BranchSampler {
 public:
  static constexpr unsigned kDepth = 16;

  bool is_sampling() const { return first_.has_value(); }
  // At an overflow that would interrupt. Returns whether sampling has begun.
  bool begin(PmuCore& core, unsigned counter);
  Cycle next_due(const PmuCore& core) const;
  bool is_full(const PmuCore& core) const { return is_sampling() && taken(core) >= kDepth; }
  void end(PmuCore& core);  // fills the registers, and asks for the PMI

 private:
  std::uint64_t taken(const PmuCore& core) const;

  std::optional<std::uint64_t> first_;  // the number of the first made-up branch to record
  unsigned counter_ = 0;
};

}  // namespace pmusim::model::amd
