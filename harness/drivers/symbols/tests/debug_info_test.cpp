#include <gtest/gtest.h>

#include "harness/drivers/symbols/describe_anchor.h"
#include "harness/drivers/symbols/source_file.h"
#include "harness/drivers/symbols/tests/bench.h"

namespace pmusim {
namespace {

std::vector<Address> stack_at_first_rdpmc() {
  std::vector<Address> stack;
  Bench::get().run("steps", 0, [&](const Visit& visit) {
    if (stack.empty() && visit.kind == Visit::Kind::before_rdpmc) {
      stack.assign(visit.stack.begin(), visit.stack.end());
    }
  });
  return stack;
}

std::string spell(const SourceFrame& frame) {
  return frame.function + " " + frame.file + ":" + std::to_string(frame.line) +
         (frame.inlined ? " inlined" : "");
}

std::string core_line(const std::string& text) {
  return "intel/core.c:" + std::to_string(Bench::line_of(text));
}

TEST(DebugInfo, GivesInlinedFramesInnermostFirst) {
  const auto& frames = Bench::get().debug_info().frames_at(stack_at_first_rdpmc().front());
  ASSERT_EQ(frames.size(), 3U);
  EXPECT_EQ(spell(frames[0]), "read_counter accessors.h:12 inlined");
  EXPECT_EQ(spell(frames[1]), "inlined_step " + core_line("read_counter(0)") + " inlined");
  EXPECT_EQ(spell(frames[2]), "steps " + core_line("inlined_step(10)"));
}

TEST(DebugInfo, FallsBackOnTheSymbolTable) {
  Bench& bench = Bench::get();
  const Address trampoline = bench.image().symbol("__SCT__hook").value();
  EXPECT_EQ(bench.debug_info().frames_at(trampoline).front().function, "__SCT__hook");
  EXPECT_EQ(spell(bench.debug_info().frames_at(1).front()), "?? ??:0");
}

TEST(DebugInfo, ReadsNothingUntilAsked) {
  const DebugInfo missing("no-such-image", "no-such-sources");
  EXPECT_THROW(missing.frames_at(1), BuildError);
}

TEST(DebugInfo, TellingFrameSkipsAccessors) {
  EXPECT_EQ(Bench::get().debug_info().telling_frame(stack_at_first_rdpmc()).function,
            "inlined_step");
}

TEST(DescribeAnchor, PrefersInstructionsToLines) {
  const auto describe_all = [](const std::string& function) {
    std::vector<std::string> anchors;
    Bench::get().run(function, 0, [&](const Visit& visit) {
      anchors.push_back(describe_anchor(visit, Bench::get().debug_info(), [](std::uint32_t msr) {
        return msr == 0x38e ? "GLOBAL_STATUS" : "";
      }));
    });
    return anchors;
  };
  EXPECT_EQ(
      describe_all("amd_update"),
      (std::vector<std::string>{R"({line: "amd/core.c:4"})", "{in: amd_update, before: rdpmc}",
                                "{in: amd_update, after: rdpmc}", R"({line: "amd/core.c:6"})"}));
  const std::vector<std::string> anchors = describe_all("registers");
  EXPECT_EQ(anchors.at(0), R"({in: registers, before: "rdmsr GLOBAL_STATUS"})");
  EXPECT_EQ(anchors.at(3), "{line: \"" + core_line("0x390") + "\"}");
}

TEST(SourceFile, FindsStatementsAndTheEndOfAFunction) {
  const symbols::SourceFile file(R"c(int f(int a,
      int b)
{
  if (a &&
      b) /* { */
    g("(;");
  else
    a = h(b)
        | 1;
out:
  b = a ? 1 :
      2;
#define BRACE {
  struct s s = {
    .a = 1,
  };
}
int after;)c");
  const std::vector<int> first_lines{1, 1, 3, 4, 4, 6, 7, 8, 8, 10, 11, 11, 13, 14, 14, 14, 17};
  for (int line = 1; line <= std::ssize(first_lines); ++line) {
    EXPECT_EQ(file.statement_at(line).first, first_lines[line - 1]) << "line " << line;
  }
  EXPECT_EQ(file.statement_at(14).last, 16);
  EXPECT_EQ(file.function_from(1).last, 17);
}

}  // namespace
}  // namespace pmusim
