#include "harness/search/shards/merge.h"

#include <gmock/gmock.h>

#include "harness/report/json_line.h"
#include "harness/search/explore/progress.h"
#include "harness/search/results/hunt_result.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

SearchResult passed_shard(unsigned index, unsigned count, std::uint64_t schedules = 10) {
  SearchResult result{{.search = "explore",
                       .identity = "one",
                       .shard = Shard{index, count},
                       .schedules = schedules,
                       .complete = true,
                       .bounds = ReportedBounds{.hits = "all"}},
                      Verdict::pass};
  result.notes.emplace();
  result.injections.emplace();
  return result;
}

HuntResult passed_hunt(const std::string& identity) {
  HuntResult result;
  result.scenarios = result.schedules = 100;
  result.identity = identity;
  result.verdict = Verdict::pass;
  return result;
}

class Merging : public testing::Test {
 protected:
  std::filesystem::path file_with(const std::string& text) {
    std::filesystem::path file = folder_.path() / std::to_string(++files_);
    write_file(file, text);
    return file;
  }

  template <typename... Results>
  SearchResult merged(const Results&... results) {
    return merge_shards(read_results({file_with(json_line(to_json(results)))...}));
  }

 private:
  TemporaryDirectory folder_;
  unsigned files_ = 0;
};

TEST_F(Merging, AllShardsTogetherPass) {
  const SearchResult sum = merged(passed_shard(2, 2, 5), passed_shard(1, 2, 7));
  EXPECT_EQ(sum.verdict, Verdict::pass);
  EXPECT_TRUE(sum.complete);
  EXPECT_EQ(sum.schedules, 12);
}

TEST_F(Merging, ALostShardIsNoPass) {
  const SearchResult sum = merged(passed_shard(1, 3), passed_shard(3, 3));
  EXPECT_EQ(sum.verdict, Verdict::inconclusive);
  EXPECT_THAT(sum.shards->lost, ElementsAre(2));
  EXPECT_EQ(*sum.ending, "shards lost");
}

TEST_F(Merging, AnUnfinishedShardIsNoPassUntilItIsRunAgain) {
  SearchResult cut = passed_shard(2, 2, 99);
  cut.complete = false;
  const SearchResult sum = merged(passed_shard(1, 2), cut);
  EXPECT_EQ(sum.verdict, Verdict::inconclusive);
  EXPECT_THAT(sum.shards->unfinished, ElementsAre(2));
  EXPECT_EQ(merged(passed_shard(1, 2), cut, passed_shard(2, 2)).verdict, Verdict::pass);
  EXPECT_EQ(merged(passed_shard(1, 2), passed_shard(2, 2), cut).schedules, 20);
}

TEST_F(Merging, AShardThatIsGivenTwiceCountsOnce) {
  const SearchResult sum = merged(passed_shard(1, 2), passed_shard(1, 2));
  EXPECT_EQ(sum.schedules, 10);
  EXPECT_EQ(sum.shards->merged, 1);
  EXPECT_THAT(sum.shards->lost, ElementsAre(2));
}

TEST_F(Merging, AFailureOutranksAPassOfTheSameShardAndALostOne) {
  SearchResult failed = passed_shard(1, 2, 1);
  failed.complete = false;
  failed.verdict = Verdict::fail;
  EXPECT_EQ(merged(passed_shard(1, 2), failed).verdict, Verdict::fail);
}

TEST_F(Merging, AnInjectionMustActInSomeShard) {
  SearchResult idle = passed_shard(1, 2);
  SearchResult other = passed_shard(2, 2);
  (*idle.injections)["0:0"] = "it did nothing";
  EXPECT_EQ(*merged(idle, other).reason, "it did nothing");
  (*other.injections)["0:0"] = "";
  EXPECT_EQ(merged(idle, other).verdict, Verdict::pass);
}

TEST_F(Merging, WhatDoesNotBelongIsRefused) {
  SearchResult stranger = passed_shard(2, 2);
  stranger.identity = "another";
  EXPECT_THAT([&] { merged(passed_shard(1, 2), stranger); },
              ThrowsMessage<InputError>(HasSubstr("another search")));
  EXPECT_THAT([&] { merged(passed_shard(1, 2), passed_shard(2, 3)); },
              ThrowsMessage<InputError>(HasSubstr("number of shards")));
  stranger.format = kSearchResultFormat + 1;
  EXPECT_THAT([&] { merged(stranger); }, ThrowsMessage<InputError>(HasSubstr("newer pmusim")));
  EXPECT_THAT([&] { merged(Shard{}); }, ThrowsMessage<InputError>(HasSubstr("is not what")));
}

TEST_F(Merging, HuntsOfSeveralSeedsAddUpButNoneMayBeCutShort) {
  const SearchResult sum = merged(passed_hunt("a"), passed_hunt("b"));
  EXPECT_EQ(sum.verdict, Verdict::pass);
  EXPECT_EQ(*sum.scenarios, 200);
  EXPECT_FALSE(sum.complete);

  const std::string line = json_line(to_json(passed_hunt("a")));
  EXPECT_EQ(merge_shards(read_results({file_with(line), file_with(line.substr(0, 50))})).verdict,
            Verdict::inconclusive);
  HuntResult stopped = passed_hunt("b");
  stopped.interrupted = true;
  EXPECT_EQ(merged(passed_hunt("a"), stopped).verdict, Verdict::inconclusive);
}

// Release 0.1.0 wrote these files. The hunt's coverage is cut down to one source file.
const std::filesystem::path kSamples = PMUSIM_SOURCE_DIR "/harness/search/shards/tests/samples";

boost::json::value sample(const char* name) {
  return boost::json::parse(read_file(kSamples / name));
}

TEST(StoredSearches, TheShardsOfAnExploreMerge) {
  const SearchResult sum =
      merge_shards(read_results({kSamples / "explore-1.json", kSamples / "explore-2.json"}));
  EXPECT_EQ(sum.verdict, Verdict::fail);
  EXPECT_TRUE(sum.complete);
  EXPECT_EQ(sum.schedules, 52);
  EXPECT_EQ(*sum.failing_schedules, 16);
  EXPECT_EQ(sum.variants->at(1).schedules, 26);

  boost::json::value stored = sample("explore-1.json");
  stored.at_pointer("/findings/0/times") = 2;
  for (const char* key : {"findings", "violations", "bounds", "estimate", "coverage", "file"}) {
    EXPECT_EQ(to_json(sum).at(key), stored.at(key)) << key;
  }
}

TEST(StoredSearches, AHuntMerges) {
  const boost::json::value sum = to_json(merge_shards(read_results({kSamples / "hunt.json"})));
  for (const char* key :
       {"verdict", "scenarios", "schedules", "findings", "violations", "coverage", "kernel"}) {
    EXPECT_EQ(sum.at(key), sample("hunt.json").at(key)) << key;
  }
}

TEST(StoredSearches, AStateFileOpens) {
  const Progress progress = load_progress(kSamples / "state.json",
                                          sample("state.json").at("identity").as_string().c_str());
  EXPECT_EQ(progress.units, 18);
  EXPECT_EQ(progress.schedules, 30);
  EXPECT_EQ(progress.failing, 8);
  EXPECT_EQ(progress.blocks.size(), 6);
  const ScheduleTotals::FirstFailure& failure = progress.by_variant.at(0).first_failures.at(0);
  EXPECT_EQ(failure.check, Check::no_warn);
  EXPECT_EQ(failure.schedule, (Schedule{{}, {{0, 1, 1}, {1, 4, 0}}}));
}

}  // namespace
}  // namespace pmusim
