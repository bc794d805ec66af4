#include "harness/search/recheck/routes.h"

#include <gtest/gtest.h>

#include "harness/machine/cpu/pace.h"
#include "harness/search/recheck/wording.h"

namespace pmusim::recheck {
namespace {

TEST(Routes, APointFollowsItsLinePastAddedAndDeletedCode) {
  const Route before = {1, 2, 3, 4, 5, 6};
  const Route after = {1, 7, 7, 7, 2, 3, 5, 6};
  EXPECT_EQ(counterpart_of(0, before, after).point, 0);
  EXPECT_EQ(counterpart_of(2, before, after).point, 5);
  EXPECT_EQ(counterpart_of(5, before, after).point, 7);
  EXPECT_EQ(counterpart_of(7, after, before).point, 5);
  EXPECT_EQ(counterpart_of(2, before, after).doubt, 0);
}

TEST(Routes, APointInRewrittenCodeMayBeAnywhereInIt) {
  const Counterpart found = counterpart_of(2, {1, 2, 3, 4}, {1, 7, 8, 9, 9, 4});
  EXPECT_EQ(found.point, 3);
  EXPECT_EQ(found.doubt, 4);
}

TEST(Routes, APointPastTheOtherEndIsItsLast) {
  EXPECT_EQ(counterpart_of(3, {1, 2, 3, 4}, {1, 2}).point, 1);
  EXPECT_EQ(counterpart_of(Schedule::kNowhere, {1, 2}, {1}).point, Schedule::kNowhere);
}

TEST(Paces, TheSteadyOneTakesACycleForEachPoint) {
  EXPECT_EQ(Pace().cycles_for(1000), 1000);
}

TEST(Paces, SomeAreQuickerAndSomeSlowerHoweverThePointsAreCounted) {
  unsigned quicker = 0;
  unsigned slower = 0;
  for (std::uint32_t seed = 0; seed < 36; ++seed) {
    const model::Cycle cycles = Pace(seed).cycles_for(1000);
    Pace in_steps(seed);
    EXPECT_EQ(in_steps.cycles_for(1) + in_steps.cycles_for(999), cycles);
    quicker += cycles < 1000 ? 1 : 0;
    slower += cycles > 1000 ? 1 : 0;
  }
  EXPECT_GT(quicker, 9);
  EXPECT_GT(slower, 9);
}

TEST(Wordings, AStopIsKnownByWhatIsLackingAndNotByItsPlace) {
  EXPECT_EQ(unmodelled_in("not modelled: yield, used by f at core.c:12"), "yield");
  EXPECT_EQ(unmodelled_in("the run is too long"), "");
}

}  // namespace
}  // namespace pmusim::recheck
