#include "harness/search/explore/state_file.h"

#include <gmock/gmock.h>

#include "harness/support/files.h"

namespace pmusim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class StateFiles : public testing::Test {
 protected:
  StateFile open(const std::string& identity, Shard shard = {}) const {
    return {file_, identity, shard};
  }

  TemporaryDirectory folder_;
  std::filesystem::path file_ = folder_.path() / "state";
};

TEST_F(StateFiles, ASearchGoesOnFromAllThatWasSettled) {
  const Schedule schedule{{7, Schedule::kNowhere}, {{0, 2, 1}}};
  Progress settled{.units = 4, .blocks = {1, 9}, .seconds = 2.5};
  settled.add(3, {.schedules = 8,
                  .failing = 2,
                  .idle = 1,
                  .unreached = 3,
                  .first_failures = {{Check::exact, 1, schedule}},
                  .first = schedule,
                  .remarks = {{"left out", 5}},
                  .effects = {{0}, {{1, "stopped"}}}});
  open("a").finish({Ending::out_of_budget, settled});

  const Progress start = open("a").start();
  EXPECT_EQ(start.units, 4);
  EXPECT_EQ(start.schedules, 8);
  EXPECT_EQ(start.failing, 2);
  EXPECT_EQ(start.idle, 1);
  EXPECT_EQ(start.blocks, settled.blocks);
  EXPECT_EQ(start.seconds, 2.5);
  const ScheduleTotals& totals = start.by_variant.at(3);
  EXPECT_EQ(totals.unreached, 3);
  EXPECT_EQ(totals.first_failures.at(0).schedule, schedule);
  EXPECT_EQ(totals.first, schedule);
  EXPECT_EQ(totals.remarks.at(0).times, 5);
  EXPECT_TRUE(totals.effects.acted.contains(0));
  EXPECT_EQ(totals.effects.why_idle.at(1), "stopped");
  // With the user's own file, each command has the whole budget.
  EXPECT_EQ(open("a").rest_of({.schedules = 10}).schedules, 10);
}

TEST_F(StateFiles, AnotherSearchOrShardIsRefusedAndTheFileKept) {
  open("a");
  const std::string before = read_file(file_);
  EXPECT_THAT([&] { open("b"); }, ThrowsMessage<InputError>(HasSubstr("another search")));
  EXPECT_THAT(([&] { open("a", {1, 2}); }), ThrowsMessage<InputError>(HasSubstr("another search")));
  EXPECT_EQ(read_file(file_), before);
}

TEST_F(StateFiles, OneThatIsCutShortIsNoStateFile) {
  open("a");
  write_file(file_, read_file(file_).substr(0, 40));
  EXPECT_THAT([&] { open("a"); }, ThrowsMessage<InputError>(HasSubstr("not a state file")));
}

}  // namespace
}  // namespace pmusim
