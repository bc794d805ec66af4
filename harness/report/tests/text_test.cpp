#include <gmock/gmock.h>

#include "harness/report/golden_trace.h"
#include "harness/report/prose.h"
#include "harness/support/files.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

using ::testing::HasSubstr;

void expect_fits_a_mail(const std::string& text) {
  for (const std::string_view line : split(text, '\n')) {
    EXPECT_LE(width_of(line), kColumns) << line;
  }
}

TEST(Prose, WrapsAtSpacesAndInsideWordsThatAreTooLong) {
  const std::string text =
      wrapped("lead: ", std::string(60, 'a') + " tail of it " + std::string(100, 'b'), 2);
  expect_fits_a_mail(text);
  EXPECT_THAT(text, HasSubstr("a tail\n  of it\n  bbb"));
  EXPECT_EQ(std::ranges::count(text, 'b'), 100);
}

TEST(Prose, NeverBreaksAFileName) {
  const std::string path = "folder/" + std::string(80, 'a') + ".yaml";
  EXPECT_EQ(wrapped("FAIL ", path + ": exact", 2), "FAIL " + path + ":\n  exact\n");
  const std::string start(60, 'a');
  EXPECT_EQ(wrapped("", start + " my own file, and", 2, {"my own file"}),
            start + "\n  my own file, and\n");
}

TEST(Prose, CountsCharactersAndShowsControlCharacters) {
  EXPECT_EQ(fitted("äöü", 5), "äöü  ");
  EXPECT_EQ(fitted("äöüäöü", 5), "äöü..");
  EXPECT_EQ(wrapped("", "a\x1b[2Jb", 0), "a\\x1b[2Jb\n");
}

TEST(Prose, AShellReadsAWrappedCommandBack) {
  std::string path;
  for (int part = 0; part < 12; ++part) {
    path += "it's a $(földer)/";
  }
  const std::string command =
      wrapped_command({"printf", "%s|", path, std::string(90, 'x'), "last"});
  expect_fits_a_mail(command);
  EXPECT_EQ(run_command({{"sh", "-c", command}}).output,
            path + '|' + std::string(90, 'x') + "|last|");
}

TEST(Golden, FoldsRoundsThatDifferOnlyInValues) {
  std::vector<std::string> lines = {"step 1"};
  for (int round = 1; round <= 6; ++round) {
    lines.emplace_back("overflow A");
    lines.push_back("count A = " + std::to_string(round) + ", truth = 9");
  }
  lines.emplace_back("step 2");
  const std::string text = folded(lines);
  EXPECT_THAT(
      text, testing::MatchesRegex("step 1\noverflow A\ncount A = 1, truth = 9\n"
                                  "... 4 more like the last 2 lines .digest [0-9a-f]+., and then\n"
                                  "overflow A\ncount A = 6, truth = 9\nstep 2\n"));
  for (std::size_t line = 2; line < lines.size(); line += 2) {
    std::vector<std::string> changed = lines;
    changed[line] += '0';
    EXPECT_NE(folded(changed), text) << line;
  }
}

TEST(Golden, LeavesShortRunsAndOtherEventsAlone) {
  EXPECT_EQ(folded({"a = 1", "a = 2", "a = 3", "b = 4"}), "a = 1\na = 2\na = 3\nb = 4\n");
}

TEST(Golden, LiesInTracesOrBesideItsScenario) {
  EXPECT_EQ(std::filesystem::weakly_canonical(golden_path("/x/scenarios/a/b.yaml")),
            "/x/traces/a/b.trace");
  EXPECT_EQ(golden_path("/x/mine/b.yaml"), "/x/mine/b.trace");
}

TEST(Golden, ADifferenceNamesItsStepAndIgnoresLineEndings) {
  const TemporaryDirectory folder;
  const std::filesystem::path path = folder.path() / "a b.trace";
  const std::string start =
      "# pmusim golden trace, format 1\nstep 1: read: A\n  a\n  b\n  c\n  d\n";
  write_file(path, start + "  count A = 1\r\n");
  EXPECT_EQ(compare_with_golden(path, start + "  count A = 1\n").difference, "");
  const std::string difference = compare_with_golden(path, start + "  count A = 2\n").difference;
  EXPECT_THAT(difference, HasSubstr("@@ step 1: read: A\n"));
  EXPECT_THAT(difference, HasSubstr("-  count A = 1\n+  count A = 2\n"));
  write_file(path, "# pmusim golden trace, format 3\n");
  EXPECT_THROW(compare_with_golden(path, start), InputError);
}

}  // namespace
}  // namespace pmusim
