#include "harness/review/patch/search_plan.h"

#include <algorithm>
#include <array>
#include <set>

namespace pmusim::review {
namespace {

constexpr std::uint64_t kSurveyScenarios = 150;
constexpr std::uint64_t kFirstScenariosOfAWeight = 300;
constexpr std::uint64_t kDoublings = 3;

// The weight of a processor that adds to the patch's coverage, of the next few, and of the rest.
constexpr unsigned kNeeded = 4;
constexpr unsigned kDifferent = 2;
constexpr unsigned kAlike = 1;
constexpr std::size_t kDifferentCpus = 5;

// Changed lines by their index, blocks of the changed functions, and all blocks.
using Reach = std::array<std::set<std::size_t>, 3>;

Reach reach_of(const coverage::PatchMap& patch, const Evidence& evidence) {
  Reach reach{{{}, {}, {evidence.ran.begin(), evidence.ran.end()}}};
  const auto has_any = [](const std::set<coverage::Block>& ran, const auto& blocks) {
    return std::ranges::any_of(blocks, [&](coverage::Block block) { return ran.contains(block); });
  };
  for (std::size_t index = 0; index < patch.lines.size(); ++index) {
    const coverage::ChangedLine& line = patch.lines[index];
    if (line.is_deletion ? has_any(evidence.ran_on_base, line.base_blocks)
                         : has_any(evidence.ran, line.blocks)) {
      reach[0].insert(index);
    }
  }
  for (const coverage::ChangedFunction& function : patch.functions) {
    std::ranges::copy_if(function.blocks, std::inserter(reach[1], reach[1].end()),
                         [&](coverage::Block block) { return evidence.ran.contains(block); });
  }
  return reach;
}

std::array<std::size_t, 3> sizes_of(const Reach& reach) {
  return {reach[0].size(), reach[1].size(), reach[2].size()};
}

}  // namespace

std::vector<CpuShare> rank_cpus(const coverage::PatchMap& patch, const std::vector<Evidence>& ran) {
  std::vector<Reach> reaches;
  std::set<std::size_t> lines_run;
  for (const Evidence& evidence : ran) {
    const std::set<std::size_t>& lines = reaches.emplace_back(reach_of(patch, evidence))[0];
    lines_run.insert(lines.begin(), lines.end());
  }
  // While a line has not run, any processor that enters a changed function may be the one for it.
  const bool has_open_lines =
      lines_run.size() < static_cast<std::size_t>(std::ranges::count_if(
                             patch.lines,
                             [](const auto& line) {
                               return !(line.is_deletion ? line.base_blocks : line.blocks).empty();
                             }));
  std::vector<std::size_t> near;
  std::vector<CpuShare> far;
  for (std::size_t cpu = 0; cpu < ran.size(); ++cpu) {
    if (!reaches[cpu][0].empty() || (has_open_lines && !reaches[cpu][1].empty())) {
      near.push_back(cpu);
    } else {
      far.push_back({cpu, lines_run.empty() ? kAlike : 0});
    }
  }
  std::vector<CpuShare> shares;
  while (!near.empty()) {
    const auto best =
        std::ranges::max_element(near, {}, [&](std::size_t cpu) { return sizes_of(reaches[cpu]); });
    const Reach gain = reaches[*best];
    shares.push_back({*best, !gain[0].empty() || !gain[1].empty() ? kNeeded
                             : shares.size() < kDifferentCpus     ? kDifferent
                                                                  : kAlike});
    near.erase(best);
    for (const std::size_t cpu : near) {
      for (std::size_t kind = 0; kind < gain.size(); ++kind) {
        std::erase_if(reaches[cpu][kind],
                      [&](std::size_t item) { return gain[kind].contains(item); });
      }
    }
  }
  shares.insert(shares.end(), far.begin(), far.end());
  return shares;
}

std::optional<PlannedRound> SearchPlan::take(std::size_t cpu, std::uint64_t scenarios) {
  if (left_) {
    scenarios = std::min(scenarios, *left_);
    *left_ -= scenarios;
  }
  return scenarios == 0 ? std::nullopt : std::optional(PlannedRound{rounds_++, cpu, scenarios});
}

std::vector<PlannedRound> SearchPlan::survey(const std::vector<CpuShare>& shares) {
  // Most of a small budget goes to the processors that are chosen.
  const std::uint64_t length = std::clamp<std::uint64_t>(
      left_.value_or(~std::uint64_t{0}) / (3 * shares.size()), 1, kSurveyScenarios);
  std::vector<PlannedRound> rounds;
  for (const CpuShare& share : shares) {
    if (const std::optional<PlannedRound> round = take(share.cpu, length)) {
      rounds.push_back(*round);
    }
  }
  return rounds;
}

std::optional<PlannedRound> SearchPlan::next(const std::vector<CpuShare>& shares) {
  const std::size_t chosen =
      std::ranges::count_if(shares, [](const CpuShare& share) { return share.weight > 0; });
  const CpuShare& share = shares[turns_ % chosen];
  const std::uint64_t pass = turns_++ / chosen;
  return take(share.cpu, share.weight * kFirstScenariosOfAWeight << std::min(pass, kDoublings));
}

}  // namespace pmusim::review
