#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/kernels/patches/patch.h"
#include "harness/report/exports/ktap.h"
#include "harness/report/prose.h"
#include "harness/review/outputs/failure_folder.h"
#include "harness/review/outputs/reply.h"
#include "harness/review/outputs/reproducer_file.h"
#include "harness/review/outputs/review_page.h"
#include "harness/review/outputs/review_text.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kHostile = "<b id=x>&\x1b[2J # SKIP\nCLEAN é";
const std::string kSteps = "events: {A: 'branches:u'}\nsteps: [{read: A}]\n";

MATCHER(HasNarrowLines, "") {
  return std::ranges::all_of(split(arg, '\n'),
                             [](std::string_view line) { return width_of(line) <= kColumns; });
}

PatchReview with_verdict(PatchVerdict verdict, std::size_t patches = 1) {
  PatchReview review{.patch = 1, .subject = "Count less", .verdict = verdict, .patches = patches};
  if (verdict == PatchVerdict::broke) {
    review.broke = {{{"exact", "A is short", 1, "cpu: zen4\n" + kSteps}, "short", "zen4"}};
  } else if (verdict == PatchVerdict::does_not_build) {
    review.build_error = "core.c:1: error: no\n";
  } else if (verdict == PatchVerdict::not_tested) {
    review.untested = {{{"core.c", 7}, "f", "\tx++;", Gap::not_modelled, "it needs LBR"}};
  }
  return review;
}

Status status_of_series(const std::vector<PatchVerdict>& verdicts) {
  std::vector<PatchReview> reviews;
  reviews.reserve(verdicts.size());
  for (const PatchVerdict verdict : verdicts) {
    reviews.push_back(with_verdict(verdict, verdicts.size()));
  }
  return status_of(reviews);
}

TEST(ReviewStatus, FollowsTheOrderOfTheVerdicts) {
  using enum PatchVerdict;
  EXPECT_EQ(status_of_series({clean, fixed}), Status::passed);
  EXPECT_EQ(status_of_series({not_tested, fixed}), Status::inconclusive);
  EXPECT_EQ(status_of_series({not_tested, does_not_build}), Status::no_kernel);
  EXPECT_EQ(status_of_series({does_not_build, broke}), Status::failed);
  const std::vector<PatchReview> part = {with_verdict(clean, 3)};
  EXPECT_EQ(status_of(part), Status::inconclusive);
  EXPECT_EQ(series_summary(part), "3 patches: 1 clean, 2 not reviewed");
}

TEST(ReviewText, OnlyCleanAndFixedPassInCi) {
  const auto ktap = [](PatchVerdict verdict) {
    return exports::ktap_test(1, {"", {test_result(with_verdict(verdict))}});
  };
  EXPECT_THAT(ktap(PatchVerdict::clean), EndsWith("\nok 1 1/1 Count less\n"));
  EXPECT_THAT(ktap(PatchVerdict::fixed), EndsWith("\nok 1 1/1 Count less\n"));
  EXPECT_THAT(ktap(PatchVerdict::broke), EndsWith("\nnot ok 1 1/1 Count less\n"));
  EXPECT_THAT(ktap(PatchVerdict::not_tested),
              HasSubstr("\nnot ok 1 1/1 Count less # ERROR not-tested: core.c"));
  EXPECT_THAT(ktap(PatchVerdict::does_not_build),
              HasSubstr("\nnot ok 1 1/1 Count less # ERROR does-not-build: core.c:1"));
}

TEST(ReviewText, UntestedLinesAreGroupedAndALongListIsCut) {
  PatchReview review = with_verdict(PatchVerdict::not_tested);
  review.changed_lines = 200;
  for (int line = 1; line < 150; ++line) {
    review.untested.push_back({{"ds.c", line, true}, "g", std::string(90, 'y')});
  }
  const std::string text = review_text(review);
  EXPECT_THAT(text, StartsWith("NOT-TESTED 1/1 Count less\n"
                               "  150 of 200 changed lines with code never ran.\n"
                               "  core.c, in f, not modelled: it needs LBR\n"
                               "         7 + x++;\n"
                               "  ds.c, in g, not reached\n"
                               "         1 - yyy"));
  EXPECT_THAT(text, AllOf(HasSubstr("And 50 more lines"), HasNarrowLines()));
  EXPECT_THAT(review_page({&review, 1}, ""), HasSubstr("  149 - yyy"));
}

TEST(ReviewText, UsersTextStaysText) {
  PatchReview review = with_verdict(PatchVerdict::broke);
  PatchFailure& failure = review.broke[0];
  review.subject = review.kernel = review.build_error = failure.message = failure.replay = kHostile;
  failure.report = kHostile.substr(0, kHostile.find('\n'));
  review.fixed = {{kHostile, {kHostile}}};
  review.untested = {{{kHostile, 1}, kHostile, kHostile, Gap::not_reached, kHostile}};
  review.diff = {{kHostile, {{{0, 1, kHostile, DiffLine::State::not_run}}}}};
  EXPECT_THAT(review_page({&review, 1}, kHostile),
              AllOf(Not(HasSubstr("<b id=x>")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(review_text(review), AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\nCLEAN"))));
  review.broke.clear();
  review.verdict = PatchVerdict::not_tested;
  EXPECT_THAT(review_text(review), AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\nCLEAN"))));
  EXPECT_THAT(exports::ktap_test(1, {"", {test_result(review)}}),
              HasSubstr("\nnot ok 1 1/1 <b id=x>&\\x1b[2J \\x23 SKIP\\nCLEAN é # ERROR "));
}

TEST(Reply, FitsInAMailAndNamesNoFolderOfTheReviewers) {
  PatchReview review = with_verdict(PatchVerdict::broke);
  review.subject = "/home/me/" + std::string(90, 'r') + ".cocci";
  review.kernel = "Linux 7.3.8 (/home/me/linux@0123abcd)";
  const std::string body = R"(events:
  A: {event: "cpu/event=0xc4,umask=0x20,cmask=0x1,inv=0x1,edge=0x1,period=1000003,name=a/upp", sample: [ip, tid, time, read]}
steps:
  - read: A
    during:
      - at: {in: x86_perf_event_update, after: rdpmc, hit: 2, line: "arch/x86/events/core.c:120"}
        do: [{overflow: A}, {count: {A: 1000000}}, {overflow: A}, {count: {A: 1000000}}]
)";
  PatchFailure& failure = review.broke[0];
  failure.scenario = "# " + std::string(30, 'a') + ' ' + std::string(60, 'b') +
                     "\ncpu: /home/me/new.yaml\nkernel: /home/me/linux@0123abcd\n"
                     "patch: [/home/me/v2.mbox@1]\n" +
                     body;
  EXPECT_THAT(reply_text(review, failure, true, ""),
              AllOf(HasNarrowLines(), Not(HasSubstr("/home")), HasSubstr("(linux@0123abcd)")));
  EXPECT_EQ(one_line(parse_document(scenario_for_mail(failure.scenario), "")),
            one_line(parse_document("cpu: ./new.yaml\n" + body, "")));
}

TEST(FailureFolder, HoldsThePatchesAndReplacesNothing) {
  const TemporaryDirectory top;
  const fs::path series = top.path() / "series";
  fs::create_directory(series);
  for (const std::string number : {"1", "2", "3"}) {
    write_file(series / (number + ".diff"),
               fmt::format("--- a/x.c\n+++ b/x.c\n@@ -1,2 +1,2 @@\n a\n-b\n+{}\n", number));
  }
  const fs::path out = top.path() / "it's out";
  const FailureFolder folder("pmusim", out, {.trusts_patches = true});
  write_file(out / "patch1-short.yaml", "mine");
  PatchReview review = with_verdict(PatchVerdict::broke);
  review.broke[0].scenario += "patch: ['" + series.string() + "@2', /gone/v2.mbox]\n";
  folder.store(review);

  EXPECT_EQ(read_file(out / "patch1-short.yaml"), "mine");
  EXPECT_THAT(review.broke[0].replay,
              AllOf(StartsWith("pmusim run '/"),
                    EndsWith("it'\\''s out/patch1-short-2.yaml' --trust-patch")));
  EXPECT_THAT(read_file(review.broke[0].file.value()),
              HasSubstr("patch: [patch1.mbox, /gone/v2.mbox]"));
  EXPECT_EQ(kernels::load_patch(out / "patch1.mbox", {}).text,
            kernels::load_patch(series.string() + "@2", {}).text);
}

}  // namespace
}  // namespace pmusim::review
