#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/coverage/blocks.h"
#include "harness/shrink/shrink.h"

namespace pmusim::hunt {

struct Finding {
  std::optional<std::string> known;  // its name among the known findings
  Shrunk shrunk;                     // the smallest
  std::uint64_t times = 0;           // how many failures were shrunk to this cause
};

// What one round of a hunt came to.
struct Haul {
  std::uint64_t scenarios = 0;
  std::uint64_t schedules = 0;
  // Each failure is one of these three, or one of a finding's `times`.
  std::uint64_t unpatched_too = 0;
  std::uint64_t look_alikes = 0;                 // not shrunk, since others with its symptom were
  std::map<std::string, std::uint64_t> refused;  // by the gist of the error
  std::map<std::string, std::uint64_t> inconclusive;  // schedules, by the gist of the reason
  std::map<std::string, Finding> findings;            // by cause
  std::vector<coverage::Block> blocks;

  bool has_new_finding() const {
    return std::ranges::any_of(findings, [](const auto& entry) { return !entry.second.known; });
  }
};

}  // namespace pmusim::hunt
