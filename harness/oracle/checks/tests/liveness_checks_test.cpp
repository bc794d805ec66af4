// `throttle`, `fair-share`, `sample-rate` and `wakeups`.
#include "harness/oracle/checks/tests/bench.h"

namespace pmusim::testing_checks {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Liveness : public CheckTest {
 protected:
  void interrupt(record::Event event) {
    overflow(event, total_ += 1000);
    nmi();
    feed(record::Sampled{event});
  }
  void tick(record::Ticked ticked) {
    feed(record::Entered{record::Entry::tick, kPid, kPid}, 1'000'000);
    ticked.nanoseconds = ++ticks_ * 1'000'000;
    feed(ticked);
    feed(record::Left{record::Entry::tick});
  }
  // A sample after each `gap` ticks.
  void work_steadily(record::Event event, unsigned ticks, unsigned gap,
                     std::uint64_t in_tick = 100) {
    feed(record::Mapped{event, 4096});
    feed(record::StepBegan{1, 0, "run"});
    for (unsigned done = 0; done < ticks; ++done) {
      if (done % gap == 0) {
        feed(record::LossReported{event, 1});
      }
      tick({.event = event, .occurrences = total_ += in_tick});
    }
  }
  void publish(std::uint64_t bytes) {
    feed(record::HeadStored{kFaults, head_, head_ + bytes});
    head_ += bytes;
    feed(record::Sampled{kFaults});
  }

 private:
  std::uint64_t total_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t head_ = 0;
};

TEST_F(Liveness, ThrottlingEndsAtTheNextTick) {
  interrupt(kSampled);
  tick({.event = kSampled});
  EXPECT_THAT(failed(), IsEmpty());
  tick({.event = kSampled, .is_throttled = true});
  EXPECT_THAT(failed(), ElementsAre("throttle"));
}

TEST_F(Liveness, AnOverflowInsideTheTickMayThrottleAgain) {
  feed(record::Entered{record::Entry::tick, kPid, kPid});
  interrupt(kSampled);
  feed(record::Ticked{.event = kSampled, .is_throttled = true});
  EXPECT_THAT(failed(), IsEmpty());
}

TEST_F(Liveness, ThrottlingNeedsTheLimitToBeReached) {
  const record::Event group[] = {kCounting, kSampled};
  feed(record::LimitChanged{4});
  for (int overflows = 0; overflows < 4; ++overflows) {
    interrupt(kSampled);
  }
  feed(record::Throttled{kCounting, group});
  EXPECT_THAT(failed(), IsEmpty());
  tick({.event = kSampled});
  tick({.event = kSampled});
  interrupt(kSampled);
  feed(record::Throttled{kCounting, group});
  EXPECT_THAT(first().message, HasSubstr("throttled after 1 overflows"));
}

TEST_F(Liveness, OverflowsOnAnotherCpuCountOnlyUntilATickHasPartedTwoSamples) {
  const record::Event group[] = {kSampled};
  feed(record::LimitChanged{6});
  for (int overflows = 0; overflows < 5; ++overflows) {
    interrupt(kSampled);
  }
  move_to(1);
  tick({.event = kSampled});
  tick({.event = kSampled});
  interrupt(kSampled);
  feed(record::Throttled{kSampled, group});
  EXPECT_THAT(failed(), IsEmpty());
  tick({.event = kSampled});
  interrupt(kSampled);
  feed(record::Throttled{kSampled, group});
  EXPECT_THAT(first().message, HasSubstr("throttled after 2 overflows"));
}

TEST_F(Liveness, InterruptsInOneTickAreHeldToTheLimit) {
  feed(record::LimitChanged{2});
  for (int round = 0; round < 2; ++round) {
    tick({.event = kSampled});
    for (int overflows = 0; overflows < 3; ++overflows) {
      interrupt(kSampled);
    }
  }
  EXPECT_THAT(failed(), IsEmpty());
  interrupt(kSampled);
  EXPECT_THAT(first().message, HasSubstr("not throttled after 4 interrupts"));
}

TEST_F(Liveness, AWaitForATurnIsBoundedWhileTheRivalsStayTheSame) {
  for (const std::uint64_t changes : {1, 1, 1, 2, 2, 2, 2}) {
    tick({.event = kCounting, .is_crowded_out = true, .longest_wait = 3, .changes = changes});
  }
  EXPECT_THAT(failed(), IsEmpty());
  tick({.event = kCounting, .is_crowded_out = true, .longest_wait = 3, .changes = 2});
  EXPECT_THAT(failed(), ElementsAre("fair-share"));
}

TEST_F(Liveness, TheFrequencyIsReachedOnceTheWorkHasBeenSteadyForLong) {
  work_steadily(kFrequency, 400, 1);
  work_steadily(kFrequency, 250, 2);
  work_steadily(kFrequency, 400, 2, 3);  // too few occurrences for any period to fit
  EXPECT_THAT(failed(), IsEmpty());
  work_steadily(kFrequency, 400, 2);
  EXPECT_THAT(failed(), ElementsAre("sample-rate"));
}

TEST_F(Liveness, AClockSamplesAtItsPeriod) {
  work_steadily(kClock, 40, 1);
  EXPECT_THAT(first().message,
              HasSubstr("16 samples in 16 ms of steady work, where it has asked for 32"));
}

TEST_F(Liveness, AReaderIsWokenPastTheWatermark) {
  feed(record::Mapped{kFaults, 100});
  publish(96);
  end_step();
  publish(96);
  feed(record::Woken{kFaults});
  publish(96);
  end_step();
  EXPECT_THAT(failed(), IsEmpty());
  publish(8);
  end_step();
  EXPECT_THAT(first().message, HasSubstr("not woken after 104 bytes"));
}

TEST_F(Liveness, AReaderIsWokenAfterItsNumberOfSamples) {
  feed(record::Mapped{kFaults, 4096, 2});
  publish(16);
  end_step();
  EXPECT_THAT(failed(), IsEmpty());
  publish(16);
  end_step();
  EXPECT_THAT(first().message, HasSubstr("not woken after 2 samples"));
}

TEST_F(Liveness, AReaderIsNotWokenForEveryRecord) {
  feed(record::Mapped{kFaults, 4096});
  for (int records = 0; records < 2; ++records) {
    publish(16);
    feed(record::Woken{kFaults});
  }
  EXPECT_THAT(first().message, HasSubstr("woken 2 times for 32 bytes"));
}

}  // namespace
}  // namespace pmusim::testing_checks
