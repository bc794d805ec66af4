#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/search/coverage/blocks.h"
#include "harness/search/results/hunt_result.h"

namespace pmusim::hunt {

// Adds up a shard's rounds in their own order, whichever ends first, so that the result does not
// depend on the number of workers. A round's turn is its place in that order, from 0.
class RoundSum {
 public:
  struct Report {
    HuntTotals totals;
    std::vector<coverage::Block> blocks;
    std::optional<std::string> loss;  // why the round gave no result
  };

  // If it `fails_fast`, no round counts after the first with a new finding.
  explicit RoundSum(bool fails_fast) : fails_fast_(fails_fast) {}

  void add(std::uint64_t turn, Report report);
  // Adds the rounds that wait behind one that never ended.
  void finish();
  std::optional<std::string> why_inconclusive(bool had_work) const;

  HuntTotals totals;
  std::set<coverage::Block> blocks;
  std::vector<std::string> losses;
  double seconds = 0;
  bool was_interrupted = false;

 private:
  bool has_enough() const { return fails_fast_ && totals.has_new_finding(); }
  void add_first_waiting();

  bool fails_fast_;
  std::uint64_t next_turn_ = 0;
  std::map<std::uint64_t, Report> waiting_;
};

}  // namespace pmusim::hunt
