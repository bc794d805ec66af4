#include "harness/machine/cpu/strands.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "harness/machine/cpu/timers.h"

namespace pmusim {
namespace {

class StrandsTest : public ::testing::Test {
 protected:
  void join() {
    strands_.wait_until([this] { return strands_.is_alone(); });
  }

  model::Cycle now_ = 0;
  std::string log_;
  Strands strands_{{[this](model::Cycle deadline) { return now_ = deadline; },
                    [] { throw std::logic_error("deadlock"); }}};
};

TEST_F(StrandsTest, AStrandRunsAtOnceUntilItWaitsAndGoesOnWhenLet) {
  bool is_free = false;
  strands_.start([&] {
    log_ += 'a';
    strands_.wait_until([&] { return is_free; });
    log_ += 'c';
  });
  log_ += 'b';
  is_free = true;
  strands_.let_waiters_run();
  EXPECT_EQ(log_, "abc");
  EXPECT_TRUE(strands_.is_alone());
}

TEST_F(StrandsTest, SleepersOverlapInTime) {
  for (const model::Cycle deadline : {30, 10, 20}) {
    strands_.start([this, deadline] {
      strands_.sleep_until(deadline);
      log_ += std::to_string(now_) + ' ';
    });
  }
  join();
  EXPECT_EQ(log_, "10 20 30 ");
}

TEST_F(StrandsTest, WaitingForEachOtherIsADeadlockAndAbandoningUnwinds) {
  auto token = std::make_shared<int>();
  strands_.start([this, token] { strands_.wait_until([] { return false; }); });
  EXPECT_THROW(join(), std::logic_error);
  strands_.abandon();
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(StrandsTest, WhatAStrandThrowsReachesTheFirst) {
  EXPECT_THROW(strands_.start([] { throw std::range_error("stop"); }), std::range_error);
}

TEST(Timers, AnAttendedTimerConcernsOnlyItsOwnCpu) {
  Timers timers(3);
  timers.set(1, 100);
  timers.set(2, 200);
  timers.attend(0);
  EXPECT_EQ(timers.next_for(0, 0), 100U);
  timers.attend(1);
  EXPECT_EQ(timers.next_for(0, 0), 200U);
  EXPECT_THAT(timers.due_for(0, 200), ::testing::ElementsAre(2));
  EXPECT_THAT(timers.due_for(1, 200), ::testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace pmusim
