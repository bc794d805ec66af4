#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/coverage/blocks.h"
#include "harness/search/results/hunt_result.h"

// The result of one round of a hunt, while it is still in the process that runs the round.
namespace pmusim::hunt {

struct RoundFinding {
  causes::Cause cause;
  std::optional<std::string> known;  // its name among the known findings
  Shrunk shrunk;                     // the smallest
  std::uint64_t times = 0;           // how many failures were traced to this cause
};

struct RoundResult : HuntCounts {
  std::vector<RoundFinding> findings;
  std::vector<Shrunk> unverified;
  std::vector<coverage::Block> blocks;

  bool has_new_finding() const {
    return std::ranges::any_of(findings, [](const RoundFinding& each) { return !each.known; });
  }
};

}  // namespace pmusim::hunt
