#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/coverage/blocks.h"
#include "harness/search/shrink/shrink.h"
#include "harness/search/triage/cause.h"

namespace pmusim::hunt {

struct Finding {
  causes::Cause cause;
  std::optional<std::string> known;  // its name among the known findings
  Shrunk shrunk;                     // the smallest
  std::uint64_t times = 0;           // how many failures were traced to this cause
};

// What one round of a hunt came to.
struct Haul {
  std::uint64_t scenarios = 0;
  std::uint64_t schedules = 0;
  std::vector<Finding> findings;
  // The failures that are no finding's.
  std::uint64_t unpatched_too = 0;
  std::uint64_t coincidences = 0;  // of timing, which a patch changes anyway
  std::uint64_t look_alikes = 0;   // not shrunk, since others like them were
  std::vector<Shrunk> unverified;  // the hunt ended before it knew whether these are new
  // By the gist of the reason.
  std::map<std::string, std::uint64_t> refused;
  std::map<std::string, std::uint64_t> inconclusive;
  std::map<std::string, std::uint64_t> not_modelled;  // those of them that the base does not excuse
  std::vector<coverage::Block> blocks;

  bool has_new_finding() const {
    return std::ranges::any_of(findings, [](const Finding& finding) { return !finding.known; });
  }
};

}  // namespace pmusim::hunt
