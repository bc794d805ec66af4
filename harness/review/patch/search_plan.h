#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/review/lines/line_account.h"

// Shares a review's search among the processors, by what each reaches of the patch.
namespace pmusim::review {

struct CpuShare {
  std::size_t cpu = 0;  // an index into the evidence
  unsigned weight = 0;  // 0 if nothing that it runs comes near the patch

  bool operator==(const CpuShare&) const = default;
};

// Given what has run on each processor. Each next one is that which adds most to those before it:
// changed lines, then other code of the changed functions, then any code.
std::vector<CpuShare> rank_cpus(const coverage::PatchMap& patch, const std::vector<Evidence>& ran);

struct PlannedRound {
  std::uint64_t number = 0;  // with the seed, it decides the scenarios
  std::size_t cpu = 0;
  std::uint64_t scenarios = 0;
};

// The rounds of one patch, in their order. They depend on no clock, shard or number of jobs.
class SearchPlan {
 public:
  explicit SearchPlan(std::optional<std::uint64_t> most_scenarios) : left_(most_scenarios) {}

  // A short round on each processor, to see what it reaches.
  std::vector<PlannedRound> survey(const std::vector<CpuShare>& shares);
  // The later rounds take turns among the shares, and grow, so that they have time to learn.
  std::optional<PlannedRound> next(const std::vector<CpuShare>& shares);

 private:
  std::optional<PlannedRound> take(std::size_t cpu, std::uint64_t scenarios);

  std::optional<std::uint64_t> left_;
  std::uint64_t rounds_ = 0;
  std::uint64_t turns_ = 0;
};

}  // namespace pmusim::review
