// Compares stages whose results are written by hand, with no driver.
#include <gmock/gmock.h>

#include "harness/review/stage_report.h"

namespace pmusim::review {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

RunResult ran(Verdict verdict, const std::vector<FailedCheck>& failures = {}) {
  return {
      .name = {"a.yaml"}, .status = status_of(verdict), .verdict = verdict, .failures = failures};
}

class Series : public testing::Test {
 protected:
  Stage next(const RunResult& result) {
    const std::size_t number = number_++;
    return {number, 9, "Subject", {}, {history_.compare(result, number == 0)}};
  }

  const RunResult exact_on_a_ = ran(Verdict::fail, {{"exact", "A"}});

 private:
  StageHistory history_;
  std::size_t number_ = 0;
};

TEST_F(Series, OnlyThePatchThatBringsAFailureIsBlamed) {
  EXPECT_EQ(next(ran(Verdict::pass)).status(), Status::passed);
  const Stage breaks = next(exact_on_a_);
  EXPECT_EQ(breaks.status(), Status::failed);
  EXPECT_THAT(stage_text(breaks, {"pmusim"}), HasSubstr("broke a.yaml: exact\n"));
  EXPECT_THAT(stage_json_lines(breaks), HasSubstr(R"("broke":["exact"])"));
  EXPECT_EQ(next(exact_on_a_).status(), Status::passed);
  EXPECT_THAT(next(ran(Verdict::pass)).runs[0].fixed, ElementsAre("exact"));
}

TEST_F(Series, AFailureOfTheBaseCountsOnlyIfItIsThereAtTheEnd) {
  EXPECT_EQ(next(exact_on_a_).status(), Status::passed);
  Stage last = next(exact_on_a_);
  last.last_number = last.number;
  EXPECT_THAT(last.runs[0].broke, IsEmpty());
  EXPECT_EQ(last.status(), Status::failed);
}

TEST_F(Series, TheSameCheckOnAnotherEventIsNew) {
  next(exact_on_a_);
  EXPECT_EQ(next(ran(Verdict::fail, {{"exact", "A"}, {"exact", "B"}})).runs[0].breakage,
            "exact on B");
}

TEST_F(Series, AnExpectedFailureThatComesBackIsBroken) {
  const RunResult expected = ran(Verdict::pass, {{"exact", "A"}});
  next(expected);
  next(ran(Verdict::pass));
  EXPECT_EQ(next(expected).runs[0].result.verdict, Verdict::fail);
}

TEST_F(Series, ARunThatWasCutShortFixesNothing) {
  next(exact_on_a_);
  EXPECT_THAT(next(ran(Verdict::inconclusive)).runs[0].fixed, IsEmpty());
  EXPECT_THAT(next(ran(Verdict::fail, {{"no-crash"}})).runs[0].fixed, IsEmpty());
}

TEST_F(Series, AStageWithoutAVerdictCountsAndIsPassedOver) {
  next(exact_on_a_);
  const Stage unbuilt = next(result_of_error({"a.yaml"}, {CaughtError::Kind::build, "typo"}));
  EXPECT_EQ(stage_text(unbuilt, {}), "FAIL 1/9 Subject: does not build\n");
  EXPECT_EQ(unbuilt.status(), Status::no_kernel);
  RunResult untested = ran(Verdict::inconclusive);
  untested.is_untested = true;
  EXPECT_EQ(next(untested).status(), Status::inconclusive);
  EXPECT_THAT(next(exact_on_a_).runs[0].broke, IsEmpty());
}

}  // namespace
}  // namespace pmusim::review
