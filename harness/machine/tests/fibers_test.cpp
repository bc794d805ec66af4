#include "harness/machine/cpu/fibers.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "harness/machine/cpu/timers.h"

namespace pmusim {
namespace {

class FibersTest : public ::testing::Test {
 protected:
  void join() {
    fibers_.wait_until([this] { return fibers_.is_alone(); });
  }

  model::Cycle now_ = 0;
  std::string log_;
  Fibers fibers_{{[this](model::Cycle deadline) { return now_ = deadline; },
                  [] { throw std::logic_error("deadlock"); }}};
};

TEST_F(FibersTest, AFiberRunsAtOnceUntilItWaitsAndGoesOnWhenLet) {
  bool is_free = false;
  fibers_.start([&] {
    log_ += 'a';
    fibers_.wait_until([&] { return is_free; });
    log_ += 'c';
  });
  log_ += 'b';
  is_free = true;
  fibers_.let_waiters_run();
  EXPECT_EQ(log_, "abc");
  EXPECT_TRUE(fibers_.is_alone());
}

TEST_F(FibersTest, SleepersOverlapInTime) {
  for (const model::Cycle deadline : {30, 10, 20}) {
    fibers_.start([this, deadline] {
      fibers_.sleep_until(deadline);
      log_ += std::to_string(now_) + ' ';
    });
  }
  join();
  EXPECT_EQ(log_, "10 20 30 ");
}

TEST_F(FibersTest, WaitingForEachOtherIsADeadlockAndAbandoningUnwinds) {
  auto token = std::make_shared<int>();
  fibers_.start([this, token] { fibers_.wait_until([] { return false; }); });
  EXPECT_THROW(join(), std::logic_error);
  fibers_.abandon();
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(FibersTest, WhatAFiberThrowsReachesTheFirst) {
  EXPECT_THROW(fibers_.start([] { throw std::range_error("stop"); }), std::range_error);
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
