#include "harness/support/line_shift.h"

#include <gtest/gtest.h>

#include "harness/support/line_diff.h"

namespace pmusim {
namespace {

constexpr std::string_view kFourLines = "load(a);\nupdate(event, count);\nstore(b);\nreturn;\n";

std::optional<int> shifted_line(std::string_view before, std::string_view after, int line) {
  return LineShift(before, after).of(line);
}

TEST(ShiftedLine, FollowsLinesThatOthersPushAbout) {
  EXPECT_EQ(shifted_line(kFourLines, "one\ntwo\n  load(a);\nupdate(event, count);\nreturn;\n", 2),
            4);
  EXPECT_EQ(shifted_line(kFourLines, "update(event, count);\nstore(b);\nreturn;\nmore\n", 4), 3);
}

TEST(ShiftedLine, FollowsALineThatIsMovedOrEdited) {
  EXPECT_EQ(shifted_line(kFourLines, "update(event, count);\nstore(b);\nreturn;\nload(a);\n", 1),
            4);
  EXPECT_EQ(shifted_line(kFourLines, "load(a);\nrenamed();\nstore(b);\nreturn;\n", 2), 2);
  EXPECT_EQ(
      shifted_line(kFourLines, "load(a);\n/* Why. */\nx = 1;\ny = 2;\nstore(b);\nreturn;\n", 2), 3);
  EXPECT_EQ(
      shifted_line(kFourLines, "load(a);\n/* Why. */\nupdate(event, raw_count);\nstore(b);\n", 2),
      3);
}

TEST(ShiftedLine, IsNothingForALineThatIsGone) {
  EXPECT_EQ(shifted_line(kFourLines, "load(a);\nstore(b);\nreturn;\n", 2), std::nullopt);
  EXPECT_EQ(shifted_line(kFourLines, "load(a);\n/* One. */\n/* Two. */\nstore(b);\nreturn;\n", 2),
            std::nullopt);
  EXPECT_EQ(shifted_line(kFourLines, "load(a);\nx = 1;\nreturn;\n", 3), std::nullopt);
}

TEST(UnifiedDiff, ShowsAChangeWithItsContext) {
  EXPECT_EQ(unified_diff("a\nb\nc\n", "a\nB\nc\n"), "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n");
  EXPECT_EQ(unified_diff(kFourLines, kFourLines), "");
}

}  // namespace
}  // namespace pmusim
