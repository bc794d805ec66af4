#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/drivers/symbols/describe_anchor.h"

namespace pmusim {

// A Visit that outlasts its run.
struct PassedPoint {
  Visit::Kind kind;
  std::uint32_t msr = 0;
  unsigned activation = 0;
  std::vector<Address> stack;
};

struct AnchorProposal {
  Anchor::Kind kind;     // `rdpmc` also stands for `rdmsr` and `wrmsr`
  std::string spelling;  // in YAML, without `hit`
  std::uint64_t hit = 1;
};

// Anchors for the `wanted` points of one step's route, those most likely to survive a recompile
// first, and then in the order of `wanted`. They are read off backtraces, so only a run can tell
// whether one stands at its point.
std::vector<AnchorProposal> propose_anchors(std::span<const PassedPoint> route,
                                            std::span<const std::size_t> wanted,
                                            const DebugInfo& debug_info, const MsrNamer& msr_name);

}  // namespace pmusim
