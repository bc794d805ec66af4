#include "harness/review/results/merge.h"

#include <gmock/gmock.h>

namespace pmusim::review {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

PatchReview shard(unsigned index, std::vector<Untested> untested = {}, std::size_t patches = 1) {
  PatchReview review{.patch = 1,
                     .subject = "Count less",
                     .untested = std::move(untested),
                     .patches = patches,
                     .changed_lines = 3,
                     .cpus = {{"zen4", 2, 10, 100}},
                     .seconds = 1,
                     .identity = "a",
                     .shard = {index, 2}};
  review.verdict = verdict_of(review);
  return review;
}

Untested line(int number, Gap reason = Gap::not_reached) {
  return {{"core.c", number}, "f", "x++;", reason};
}

PatchFailure failure(const std::string& cause, std::size_t steps) {
  return {{"exact", "A is short", steps}, cause};
}

std::vector<PatchReview> merged(const std::vector<PatchReview>& shards) {
  StoredResults file;
  for (const PatchReview& each : shards) {
    file.lines.push_back({{"1.json", 1}, to_json(each)});
  }
  EXPECT_TRUE(holds_a_review({&file, 1}));
  return merge_reviews({&file, 1});
}

TEST(ReviewJson, SpellsVerdictsAndReasonsWithHyphensAndReadsThemBack) {
  const boost::json::value json = to_json(shard(1, {line(7, Gap::missing_service)}));
  EXPECT_EQ(json.at("verdict"), "not-tested");
  EXPECT_EQ(json.at_pointer("/untested/0/reason"), "missing-service");
  EXPECT_EQ(to_json(from_json<PatchReview>(json)), json);
  EXPECT_EQ(name_of(PatchVerdict::does_not_build), "does-not-build");
}

TEST(ReviewMerge, ALineIsUntestedOnlyIfNoShardRanIt) {
  const PatchReview sum =
      merged({shard(1, {line(1), line(2)}), shard(2, {line(2, Gap::missing_service), line(3)})})[0];
  ASSERT_THAT(sum.untested, ElementsAre(Field(&Untested::line, 2)));
  EXPECT_EQ(sum.untested[0].reason, Gap::missing_service);
  EXPECT_EQ(sum.verdict, PatchVerdict::not_tested);
  EXPECT_EQ(merged({shard(1, {line(1)}), shard(2, {line(3)})})[0].verdict, PatchVerdict::clean);
}

TEST(ReviewMerge, FailuresAreUnitedByCauseAndEffortsAddUp) {
  PatchReview one = shard(1);
  PatchReview two = shard(2);
  one.broke = {failure("short", 9)};
  two.broke = {failure("short", 4), failure("long", 5)};
  one.fixed = two.fixed = {{"race.yaml", {"exact"}}};
  two.exposed = {failure("old", 3)};
  const PatchReview sum = merged({one, two})[0];
  EXPECT_EQ(sum.verdict, PatchVerdict::broke);
  EXPECT_THAT(sum.broke,
              ElementsAre(Field(&PatchFailure::steps, 4), Field(&PatchFailure::cause, "long")));
  EXPECT_EQ(sum.fixed.size(), 1);
  EXPECT_EQ(sum.exposed.size(), 1);
  ASSERT_EQ(sum.cpus.size(), 1);
  EXPECT_EQ(sum.cpus[0].schedules, 200);
}

TEST(ReviewMerge, WhatIsAboutTheWholePatchStaysThoughOneShardLacksIt) {
  const Untested doubt{.reason = Gap::unverified, .why = "it may be old"};
  EXPECT_EQ(merged({shard(1, {doubt}), shard(2)})[0].verdict, PatchVerdict::not_tested);
  EXPECT_EQ(merged({shard(1, {doubt}), shard(2, {doubt})})[0].untested.size(), 1);
}

TEST(ReviewMerge, ALostShardOrPatchIsNeverClean) {
  const std::vector<PatchReview> sum = merged({shard(1, {}, 2), shard(1, {}, 2)});
  ASSERT_EQ(sum.size(), 2);
  EXPECT_THAT(sum[0].untested, ElementsAre(Field(&Untested::why, HasSubstr("no result for 2"))));
  EXPECT_EQ(sum[0].cpus.at(0).scenarios, 10) << "a repeated shard counts once";
  EXPECT_THAT(sum[1].untested, ElementsAre(Field(&Untested::reason, Gap::unfinished)));
  EXPECT_EQ(sum[1].verdict, PatchVerdict::not_tested);
}

TEST(ReviewMerge, AStoppedShardVouchesForNoLineUntilItIsRunAgain) {
  const PatchReview stopped = shard(2, {{.reason = Gap::unfinished, .why = "interrupted"}});
  EXPECT_EQ(merged({shard(1, {line(1)}), stopped})[0].untested.at(0).line, 1);
  EXPECT_EQ(merged({shard(1), shard(2, {line(1, Gap::unfinished)})})[0].verdict,
            PatchVerdict::not_tested);
  EXPECT_THAT(merged({shard(1), stopped, shard(2), stopped})[0].untested, IsEmpty());
}

TEST(ReviewMerge, AForeignShardIsRefused) {
  PatchReview other = shard(2);
  other.identity = "b";
  const auto merge = [&] { merged({shard(1), other}); };
  EXPECT_THAT(merge, ThrowsMessage<InputError>(HasSubstr("another review")));
  other = shard(2);
  other.shard.count = 3;
  EXPECT_THAT(merge, ThrowsMessage<InputError>(HasSubstr("another number of shards")));
  other = shard(2);
  other.patch = 2;
  EXPECT_THAT(merge, ThrowsMessage<InputError>(HasSubstr("1.json:1: no series has")));
  other.format = 2;
  EXPECT_THAT(merge, ThrowsMessage<InputError>(HasSubstr("newer pmusim")));
}

}  // namespace
}  // namespace pmusim::review
