// Judges outcomes that are written by hand, with no driver.
#include "harness/review/judgement.h"

#include <gmock/gmock.h>

#include "harness/report/golden_trace.h"
#include "harness/review/batch_summary.h"
#include "harness/support/files.h"

namespace pmusim::review {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Outcome failing(const std::vector<std::pair<Check, record::Event>>& failures) {
  Outcome outcome{.verdict = Verdict::fail, .own_violations = failures.size()};
  for (const auto& [check, event] : failures) {
    outcome.violations.push_back({.check = check, .event = event, .message = "is wrong"});
  }
  return outcome;
}

class Judgement : public testing::Test {
 protected:
  RunResult judged(const std::string& keys, const Outcome& outcome,
                   const std::optional<Outcome>& base = {}) const {
    const pmusim::Setup setup(scenario_with(keys));
    return judge({request_, {"a.yaml"}, setup, image_},
                 {.outcome = outcome, .report = "the report\n", .golden = trace_}, base);
  }

  Scenario scenario_with(const std::string& keys) const {
    return parse_scenario(
               "cpu: skylake-x\nevents: {A: cycles, B: branches}\nsteps: [{read: A}]\n" + keys,
               file_)
        .scenario;
  }

  const TemporaryDirectory folder_;
  const std::filesystem::path file_ = folder_.path() / "a.yaml";
  const Outcome exact_on_a_ = failing({{Check::exact, 0}});
  BatchRequest request_{.is_test = true};
  DriverImage image_{.release = "7.3.8"};
  std::optional<std::string> trace_;
};

TEST_F(Judgement, OnlyTestHoldsAScenarioToItsFails) {
  const RunResult expected = judged("fails: exact\ngolden: false", exact_on_a_);
  EXPECT_EQ(result_text(expected), "ok   a.yaml: fails exact, as it should\n");
  EXPECT_EQ(test_result("a", expected).kind, exports::TestResult::Kind::expected_failure);
  EXPECT_EQ(judged("fails: exact", {}).status, Status::failed);
  EXPECT_EQ(judged("", exact_on_a_).status, Status::failed);

  request_.is_test = false;
  EXPECT_EQ(judged("fails: exact", exact_on_a_).status, Status::failed);
  EXPECT_EQ(result_text(judged("fails: exact", {})), "the report\n");
}

TEST_F(Judgement, AListAllowsNoOtherCheck) {
  const Outcome both = failing({{Check::exact, 0}, {Check::monotonic, 0}});
  EXPECT_EQ(judged("fails: exact", both).status, Status::passed);
  EXPECT_EQ(judged("fails: [exact]", both).summary, "should fail only exact, but fails monotonic");
}

TEST_F(Judgement, APatchIsBlamedForWhatTheBaseDoesNotFail) {
  request_.image.patches = {"a.diff"};
  EXPECT_EQ(judged("fails: exact", exact_on_a_, exact_on_a_).status, Status::passed);
  const RunResult result =
      judged("fails: exact", failing({{Check::exact, 0}, {Check::exact, 1}}), exact_on_a_);
  EXPECT_EQ(result.summary, "fails exact on B, which the base does not");
  EXPECT_THAT(result.broke, ElementsAre("exact"));
  EXPECT_THAT(judged("fails: exact", exact_on_a_, Outcome{}).broke, ElementsAre("exact"));
}

TEST_F(Judgement, WithoutABaseNothingIsBlamed) {
  request_.image.patches = {"a.diff"};
  const RunResult result =
      judged("fails: exact", failing({{Check::exact, 0}, {Check::monotonic, 0}}));
  EXPECT_EQ(result.status, Status::inconclusive);
  EXPECT_THAT(result.broke, IsEmpty());
  EXPECT_THAT(judged("fails: exact\ngolden: false", exact_on_a_).remarks,
              ElementsAre(HasSubstr("not compared with the base")));
}

TEST_F(Judgement, APassIsAFixOnlyOnAnotherKernelAndInAWholeRun) {
  EXPECT_EQ(judged("fails: exact\nseen-on: 7.3.8", {}).status, Status::failed);
  const std::string older = "fails: exact\nseen-on: 7.3.1";
  EXPECT_THAT(judged(older, {}).fixed, ElementsAre("exact"));
  request_.image.patches = {"a.diff"};
  const Outcome crash = failing({{Check::no_crash, 0}});
  EXPECT_THAT(judged(older, crash, crash).fixed, IsEmpty());
  request_.is_bisecting = true;
  EXPECT_EQ(judged(older, {}).status, Status::failed);
}

TEST_F(Judgement, ASkipPassesATestButNotABisection) {
  EXPECT_EQ(judged("", {Verdict::skip, "lacks it"}).status, Status::passed);
  request_.is_bisecting = true;
  EXPECT_EQ(judged("", {Verdict::skip, "lacks it"}).status, Status::no_kernel);
}

TEST_F(Judgement, AGoldenBindsOnlyOnItsOwnKernel) {
  const std::string head = "# pmusim golden trace, format 2\n# Linux 7.3.8\n";
  EXPECT_EQ(judged("", {}).golden, Golden::missing);
  write_file(golden_path(file_), *(trace_ = head + "one\n"));
  EXPECT_EQ(judged("", {}).golden, Golden::same);
  trace_ = head + "two\n";
  EXPECT_EQ(judged("", {}).status, Status::failed);
  request_.image.patches = {"a.diff"};
  EXPECT_THAT(result_text(judged("", {})), StartsWith("DIFF "));
  request_.image.patches.clear();
  image_.release = "7.3.9";
  EXPECT_THAT(result_text(judged("", {})), StartsWith("DIFF "));
}

TEST_F(Judgement, AnotherReleaseExcusesAnErrorButNoPlainFailure) {
  const auto excused = [&](const RunResult& result) {
    return excuse_on_release(result, "7.3.9", scenario_with("fails: exact\nseen-on: 7.3.8"),
                             request_, false);
  };
  EXPECT_EQ(excused(result_of_error({"a.yaml"}, {CaughtError::Kind::patch, "no"})).reason,
            "it was written for Linux 7.3.8, and on 7.3.9: pmusim: no");
  request_.image.kernel = "7.3";
  EXPECT_EQ(excused(judged("", exact_on_a_)).status, Status::failed);
}

TEST_F(Judgement, ASummaryShowsWhatNeedsAttentionAndCountsRepeats) {
  BatchSummary summary;
  EXPECT_EQ(summary.brief_text(judged("golden: false", {})), "");
  EXPECT_EQ(summary.brief_text(judged("golden: false\nfails: exact", exact_on_a_)), "");
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(summary.brief_text(judged("", {})), round == 0 ? "ok   a.yaml: no golden\n" : "");
    EXPECT_EQ(summary.brief_text(judged("", {Verdict::skip, "lacks it"})).empty(), round > 0);
    EXPECT_NE(summary.brief_text(judged("", exact_on_a_)), "");
    EXPECT_NE(summary.brief_text(judged("", {Verdict::inconclusive, "not reached"})), "");
    EXPECT_THAT(summary.brief_text(judged("fails: exact\nseen-on: 7.3.1", {})), HasSubstr("fixed"));
  }
  EXPECT_EQ(summary.repeats_text(), "ok   2 more: no golden\nSKIP 2 more: lacks it\n");
}

}  // namespace
}  // namespace pmusim::review
