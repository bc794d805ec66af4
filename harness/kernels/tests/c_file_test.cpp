#include "harness/kernels/changes/c_file.h"

#include <gmock/gmock.h>

namespace pmusim::kernels {
namespace {

MacroStates macros_at(std::string_view text, int line) {
  const CFile file(text);
  return file.macros_to_reach(file.branch_of(line));
}

TEST(CFile, KnowsWhatLeadsIntoEachBranch) {
  constexpr std::string_view kText =
      "#ifdef A\n"
      "one\n"
      "# if !IS_ENABLED(B) && \\\n"
      "     defined(C)\n"
      "two\n"
      "# endif\n"
      "#elif !(defined D)\n"
      "three\n"
      "#else /* #endif */\n"
      "four\n"
      "#endif\n"
      "five\n";
  EXPECT_EQ(macros_at(kText, 1), (MacroStates{{"A", true}}));
  EXPECT_EQ(macros_at(kText, 3), (MacroStates{{"A", true}}));
  EXPECT_EQ(macros_at(kText, 4), (MacroStates{{"A", true}, {"B", false}, {"C", true}}));
  EXPECT_EQ(macros_at(kText, 7), (MacroStates{{"A", false}, {"D", false}}));
  EXPECT_EQ(macros_at(kText, 9), (MacroStates{{"A", false}, {"D", true}}));
  EXPECT_EQ(CFile(kText).branch_of(11), 0);
}

TEST(CFile, IsItsCodeWithoutCommentsOrLayout) {
  EXPECT_THAT(CFile("\tint  a; /* one\ntwo */ f(\"/* kept */\"); // three\n").code(),
              testing::ElementsAre("int a;", "f(\"/* kept */\");"));
}

TEST(CFile, DoesNotExpectABranchThatOnlyRefusesToBeTaken) {
  const CFile file("#ifndef A\n#error needs A\n#else\n#include <a.h>\n#endif\n");
  EXPECT_FALSE(file.has_output(file.branch_of(1)));
  EXPECT_TRUE(file.has_output(file.branch_of(3)));
}

TEST(LinesInOutput, FollowTheLineMarkers) {
  const auto lines =
      lines_in_output("# 1 \"../a.c\"\nx\n\n# 7 \"../d/../b.h\" 1\ny\n# 9 \"../a.c\" 2\nz\n");
  EXPECT_EQ(lines.at("../a.c"), (std::set{0, 8}));
  EXPECT_EQ(lines.at("../b.h"), (std::set{6}));
}

}  // namespace
}  // namespace pmusim::kernels
