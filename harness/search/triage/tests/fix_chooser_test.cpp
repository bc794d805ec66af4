#include "harness/search/triage/fix_chooser.h"

#include <gmock/gmock.h>

#include <map>

namespace pmusim::causes {
namespace {

using recheck::Answer;
using recheck::Depth;
using testing::ElementsAre;

const Answer kCured{.is_reached = true};
const Answer kFound{.is_found = true, .fails_in_place = true, .is_reached = true};
const Answer kRefused{.is_refused = true};

// The kernels' answers are scripted. The one with all the fixes has the empty name.
class ChoosingAFix : public testing::Test {
 protected:
  std::string chosen(FixChooser::Budget budget = {3, 3}) {
    const auto try_remedy = [this](const Remedy& remedy, const recheck::Query& query) {
      tried_.insert(remedy.name);
      const bool finds = query.depth > Depth::nearby && only_moved_.contains(remedy.name);
      return Trial{!finds && answers_.contains(remedy.name) ? answers_[remedy.name] : kFound};
    };
    const Choice choice = FixChooser(try_remedy, {"a", "b", "c"}, budget).choose(suspect_);
    return !choice.cure ? "none" : choice.cure->name.empty() ? "all" : choice.cure->name;
  }

  Suspect suspect_{.candidates = {{"a"}, {"b"}, {"c"}}};
  std::map<std::string, Answer> answers_;
  std::set<std::string> only_moved_;  // a wider search still finds the failure with these
  std::set<std::string> tried_;
};

TEST_F(ChoosingAFix, AGoodGuessNeedsOneImage) {
  suspect_.candidates[0].looks_the_same = true;
  answers_ = {{"a", kCured}};
  EXPECT_EQ(chosen(), "a");
  EXPECT_THAT(tried_, ElementsAre("a"));
}

TEST_F(ChoosingAFix, NothingIsCalledNewForWantOfBudgetAlone) {
  suspect_.candidates[0].looks_the_same = true;
  suspect_.is_shrunk = true;
  answers_ = {{"a", kCured}};
  EXPECT_EQ(chosen({0, 0}), "a");
}

TEST_F(ChoosingAFix, TheFixDecidesAndNotTheLook) {
  suspect_.candidates[0].looks_the_same = true;
  answers_ = {{"", kCured}, {"c", kCured}};
  EXPECT_EQ(chosen(), "c");
}

TEST_F(ChoosingAFix, WhatSurvivesAllFixesMeetsNoSingleOne) {
  EXPECT_EQ(chosen(), "none");
  EXPECT_THAT(tried_, ElementsAre(""));
}

TEST_F(ChoosingAFix, AFixThatOnlyMovesTheRaceIsNoCure) {
  answers_ = {{"", kCured}, {"a", kCured}};
  only_moved_ = {"", "a"};
  EXPECT_EQ(chosen(), "none");
}

TEST_F(ChoosingAFix, AFixThatOnlyChangesTheLuckIsNoCure) {
  suspect_.query.is_fragile = true;
  answers_ = {{"", kCured}, {"a", kCured}, {"b", kCured}};
  only_moved_ = {"a"};
  EXPECT_EQ(chosen(), "b");
}

TEST_F(ChoosingAFix, AnEarlyEndCountsAgainstAFixOnlyIfItIsNew) {
  const Answer stopped{.stop = "the buffer did not fill", .is_reached = true};
  answers_ = {{"", stopped}, {"b", stopped}};
  EXPECT_EQ(chosen(), "none");
  suspect_.query.portable.stop = stopped.stop;
  EXPECT_EQ(chosen(), "b");
}

TEST_F(ChoosingAFix, ARefusalCountsOnlyWhereTheCallIsNeeded) {
  suspect_.candidates[1].has_same_check = true;
  answers_ = {{"", kRefused}, {"a", kRefused}, {"b", kRefused}};
  EXPECT_EQ(chosen(), "none");
  suspect_.is_shrunk = true;
  EXPECT_EQ(chosen(), "b");
}

TEST_F(ChoosingAFix, WhatOnlyAllCureIsShrunkFirstAndCostsFewImages) {
  answers_ = {{"", kCured}};
  EXPECT_EQ(chosen({3, 1}), "none");
  suspect_.is_shrunk = true;
  EXPECT_EQ(chosen({1, 3}), "all");
  EXPECT_THAT(tried_, ElementsAre("", "a"));
}

}  // namespace
}  // namespace pmusim::causes
