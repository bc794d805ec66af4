#include <gtest/gtest.h>

#include "harness/search/hunt/round.h"
#include "harness/search/hunt/round_sum.h"
#include "harness/search/hunt/symptom.h"

namespace pmusim::hunt {
namespace {

TEST(Rounds, TheyAddUpToTheBudget) {
  for (const std::uint64_t budget : {1, 499, 500, 501, 12'345, 1'000'000}) {
    std::uint64_t scenarios = 0;
    for (std::uint64_t number = 0; number < 100; ++number) {
      scenarios += round_of(number, budget).scenarios;
    }
    EXPECT_EQ(scenarios, budget);
  }
}

TEST(Rounds, ABudgetOnlyCutsTheLastOneShort) {
  EXPECT_EQ(round_of(2, 100'000).scenarios, round_of(2, std::nullopt).scenarios);
  EXPECT_GT(round_of(3, std::nullopt).scenarios, round_of(2, std::nullopt).scenarios);
  EXPECT_EQ(round_of(100'000, std::nullopt).scenarios, round_of(50, std::nullopt).scenarios);
}

RoundSum::Report round_report(std::uint64_t scenarios, const char* new_fault = nullptr) {
  RoundSum::Report report{{{.scenarios = scenarios, .schedules = scenarios}}};
  if (new_fault != nullptr) {
    report.totals.findings.emplace_back().diagnosis = causes::Cause{new_fault};
  }
  return report;
}

TEST(RoundSums, WhenFailingFastNoLaterRoundCountsThoughItEndedFirst) {
  for (const bool fails_fast : {true, false}) {
    RoundSum sum(fails_fast);
    sum.add(2, round_report(100, "hangs"));
    sum.add(1, round_report(10, "miscounts"));
    EXPECT_EQ(sum.totals.scenarios, 0);
    sum.add(0, round_report(1));
    sum.finish();
    EXPECT_EQ(sum.totals.scenarios, fails_fast ? 11 : 111);
    EXPECT_EQ(sum.totals.findings.at(0).diagnosis->fault, "miscounts");
  }
}

TEST(RoundSums, ALostRoundIsNoPassAndHidesNoLaterFinding) {
  RoundSum sum(false);
  sum.add(0, {.loss = "round 0: died"});
  sum.add(2, round_report(10, "hangs"));
  sum.finish();
  EXPECT_TRUE(sum.totals.has_new_finding());
  EXPECT_EQ(sum.why_inconclusive(true), "round 0: died");
}

TEST(RoundSums, NorIsAnInterruptionOrAHuntThatRanNothing) {
  RoundSum sum(false);
  EXPECT_FALSE(sum.why_inconclusive(false));
  EXPECT_EQ(sum.why_inconclusive(true), "the time was over before a scenario had run");
  sum.add(0, round_report(1));
  EXPECT_FALSE(sum.why_inconclusive(true));
  sum.was_interrupted = true;
  EXPECT_EQ(sum.why_inconclusive(true), "it was interrupted");
}

TEST(Symptoms, NumbersAndNamesMakeNoOtherWording) {
  using recheck::wording_of;
  EXPECT_EQ(gist_of("B's count is 0x1f in PMC3"), "E's count is N in PMC3");
  const Violation one{Check::exact, 0, "A is 7, but the truth is 5"};
  EXPECT_EQ(wording_of(one), wording_of({Check::exact, 1, "C is 2^48+5, but the truth is 12"}));
  EXPECT_NE(wording_of(one), wording_of({Check::exact, 0, "A was read as 7"}));
  EXPECT_NE(wording_of(one), wording_of({Check::monotonic, 0, one.message}));
}

}  // namespace
}  // namespace pmusim::hunt
