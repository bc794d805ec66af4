#include "harness/review/patch/search_plan.h"

#include <gmock/gmock.h>

namespace pmusim::review {
namespace {

using testing::ElementsAre;

// Lines at blocks 1 and 2, in a function of the blocks 1 to 4.
coverage::PatchMap two_lines() {
  return {.lines = {{.blocks = {1}}, {.blocks = {2}}}, .functions = {{"f", {1, 2, 3, 4}}}};
}

TEST(CpuRanking, ThoseThatAddAChangedLineComeFirstAndThoseThatReachNoneGetNoTime) {
  const std::vector<Evidence> ran = {{{7, 8, 9}}, {{1, 3}}, {{1, 3, 10}}, {{2}}, {{3}}};
  EXPECT_THAT(
      rank_cpus(two_lines(), ran),
      ElementsAre(CpuShare{2, 4}, CpuShare{3, 4}, CpuShare{1, 2}, CpuShare{0, 0}, CpuShare{4, 0}));
}

TEST(CpuRanking, WhileALineHasNotRunItsFunctionIsEnough) {
  EXPECT_THAT(rank_cpus(two_lines(), {{{1}}, {{3}}, {{9}}}),
              ElementsAre(CpuShare{0, 4}, CpuShare{1, 4}, CpuShare{2, 0}));
}

TEST(CpuRanking, IfNoneComesNearAllGetTheSame) {
  EXPECT_THAT(rank_cpus(two_lines(), {{{8}}, {{9}}}), ElementsAre(CpuShare{0, 1}, CpuShare{1, 1}));
}

TEST(CpuRanking, ADeletedLineIsReachedOnTheBase) {
  const coverage::PatchMap patch{.lines = {{.is_deletion = true, .base_blocks = {5}}}};
  EXPECT_THAT(rank_cpus(patch, {{{5}, {}}, {{}, {5}}}),
              ElementsAre(CpuShare{1, 4}, CpuShare{0, 0}));
}

TEST(SearchPlans, TheRoundsAddUpToTheBudgetAndGoByWeight) {
  const std::vector<CpuShare> shares = {{2, 4}, {0, 1}, {1, 0}};
  for (const std::uint64_t budget : {1, 2, 50, 100'000}) {
    SearchPlan plan(budget);
    std::vector<PlannedRound> rounds = plan.survey(shares);
    while (const std::optional<PlannedRound> round = plan.next(shares)) {
      rounds.push_back(*round);
    }
    std::vector<std::uint64_t> scenarios(3);
    for (std::size_t index = 0; index < rounds.size(); ++index) {
      EXPECT_EQ(rounds[index].number, index);
      scenarios[rounds[index].cpu] += rounds[index].scenarios;
    }
    EXPECT_EQ(scenarios[0] + scenarios[1] + scenarios[2], budget);
    EXPECT_GE(scenarios[2], scenarios[0]);
    EXPECT_LE(scenarios[1], 150);
  }
}

}  // namespace
}  // namespace pmusim::review
