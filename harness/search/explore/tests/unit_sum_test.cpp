#include "harness/search/explore/unit_sum.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

namespace pmusim {
namespace {

UnitResult unit(std::uint64_t number, std::uint64_t schedules, bool fails = false) {
  UnitResult result{number, 0, {.schedules = schedules, .failing = fails ? 1U : 0U}};
  if (fails) {
    result.totals.first_failures.push_back({Check::exact, 0, Schedule{{number}}});
  }
  return result;
}

TEST(UnitSum, TheOrderOfArrivalChangesNothing) {
  std::array<std::uint64_t, 4> order = {0, 1, 2, 3};
  do {
    UnitSum sum({}, {.patience = 25});
    for (const std::uint64_t number : order) {
      sum.add(unit(number, 10, number > 0));
    }
    const SearchEnd end = sum.result();
    EXPECT_EQ(end.ending, Ending::failed);
    EXPECT_EQ(end.all.schedules, 30);
    EXPECT_EQ(end.all.failing, 2);
    ASSERT_EQ(end.all.by_variant.at(0).first_failures.size(), 1);
    EXPECT_EQ(end.all.by_variant.at(0).first_failures[0].schedule, Schedule{{1}});
  } while (std::ranges::next_permutation(order).found);
}

TEST(UnitSum, ASearchIsExhaustedOnlyWithEveryUnit) {
  UnitSum sum({}, {.schedules = 20});
  sum.set_unit_count(2);
  sum.add(unit(1, 10));
  EXPECT_EQ(sum.result().ending, Ending::lost_worker);
  sum.add(unit(0, 10));
  EXPECT_EQ(sum.result().ending, Ending::exhausted);
}

TEST(UnitSum, AUnitPastTheBudgetRunsAgainUpToIt) {
  UnitSum sum({}, {.schedules = 15});
  for (const std::uint64_t number : {0, 1, 2}) {
    sum.add(unit(number, 10));
  }
  ASSERT_TRUE(sum.take_back_overshoot());
  UnitResult part = unit(1, sum.schedules_left());
  part.is_whole = false;
  sum.add(part);
  const SearchEnd end = sum.result();
  EXPECT_EQ(end.ending, Ending::out_of_budget);
  EXPECT_EQ(end.all.schedules, 15);
  EXPECT_EQ(end.settled.units, 1);
  EXPECT_EQ(end.settled.schedules, 10);
}

TEST(UnitSum, TheBudgetIsOnTopOfWhatWasResumed) {
  UnitSum sum({.units = 3, .schedules = 100}, {.schedules = 10});
  sum.add(unit(3, 10));
  sum.add(unit(4, 1));
  EXPECT_FALSE(sum.take_back_overshoot());
  EXPECT_EQ(sum.result().ending, Ending::out_of_budget);
  EXPECT_EQ(sum.result().all.schedules, 110);
}

TEST(UnitSum, AfterASignalAFailureOutOfTurnIsReportedButNotSaved) {
  UnitSum sum({}, {});
  sum.add(unit(0, 10));
  sum.stop(Ending::interrupted);
  sum.add(unit(2, 10, true));
  const SearchEnd end = sum.result();
  EXPECT_EQ(end.ending, Ending::interrupted);
  EXPECT_EQ(end.all.failing, 1);
  EXPECT_EQ(end.settled.failing, 0);
  EXPECT_EQ(end.settled.units, 1);
}

}  // namespace
}  // namespace pmusim
