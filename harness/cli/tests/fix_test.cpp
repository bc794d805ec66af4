#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

using OwnFixes = ProgramTest;

const std::string kPageRoute = PMUSIM_SOURCE_DIR "/scenarios/findings/rdpmc-after-read.yaml";

TEST_F(OwnFixes, GitAndCheckpatchTakeTheMail) {
  SKIP_IF_FIXED(kPageRoute);
  const CommandResult result =
      run_command({.arguments = {PMUSIM_SOURCE_DIR "/.ci/fixes", "--no-build", "page-offset-sign"},
                   .environment = {{"PMUSIM", PMUSIM_PROGRAM}}});
  EXPECT_THAT(result, ExitsWith(0));
  EXPECT_EQ(result.output, "ok   page-offset-sign\n");
}

TEST_F(OwnFixes, TheMailIsFromTheUserAndHasNoSignOff) {
  SKIP_IF_FIXED(kPageRoute);
  Command command = command_of({"fix", "rdpmc-after-read"});
  command.environment = {{"GIT_AUTHOR_NAME", "Team, Perf"}, {"GIT_AUTHOR_EMAIL", "a@example.org"}};
  EXPECT_THAT(run_command(command).output,
              AllOf(HasSubstr("\nFrom: \"Team, Perf\" <a@example.org>\n"),
                    HasSubstr("\n+++ b/arch/x86/events/"), Not(HasSubstr("Signed-off-by"))));
  EXPECT_THAT(pmusim({"fix", "page-offset-sig"}).errors, HasSubstr("mean 'page-offset-sign'"));
}

TEST_F(OwnFixes, WithThemAFindingIsFixedAndNoneIsAppliedTwice) {
  SKIP_IF_FIXED(kPageRoute);
  EXPECT_THAT(unwrapped(pmusim({"test", kPageRoute, "--with-fixes"}).output), HasSubstr("fixed: "));
  const std::string fix = PMUSIM_SOURCE_DIR "/scenarios/findings/fixes/page-offset.cocci";
  write("own.yaml", "with-fixes: true\n" + read_file(kPageRoute));
  EXPECT_THAT(object(0, {"run", "own.yaml", "--patch", fix}).at("patches").as_array(), IsEmpty());
}

TEST_F(OwnFixes, OneThatRefusesTheCallHasFixedItsFinding) {
  const std::string route = PMUSIM_SOURCE_DIR "/scenarios/findings/member-of-unplugged-leader.yaml";
  SKIP_IF_FIXED(route);
  EXPECT_THAT(unwrapped(pmusim({"test", route, "--with-fixes"}).output),
              HasSubstr("fixed: expect"));
}

TEST_F(OwnFixes, ReplayCommandsAndShrunkScenariosKeepThem) {
  write("stop.yaml", sampling_scenario("  - wrmsr: {GLOBAL_CTRL: 0}\n  - count: {A: 9}\n"));
  EXPECT_THAT(pmusim({"run", "stop.yaml", "--with-fixes"}).output, HasSubstr(" --with-fixes"));
  pmusim({"explore", "stop.yaml", "--with-fixes", "--out", "small.yaml"});
  EXPECT_THAT(read_file(path_of("small.yaml")), HasSubstr("\nwith-fixes: true\n"));
}

TEST_F(OwnFixes, ThePageOfFindingsIsUpToDate) {
  const CommandResult page =
      run_command({{PMUSIM_SOURCE_DIR "/.ci/findings-page", PMUSIM_PROGRAM}});
  EXPECT_EQ(page.output, read_file(PMUSIM_SOURCE_DIR "/docs/findings.md"))
      << page.errors << "`./dev fixes` rewrites it";
}

}  // namespace
}  // namespace pmusim
