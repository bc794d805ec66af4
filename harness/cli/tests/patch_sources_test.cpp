// Patches from standard input and from commits. They all make one change, so they share a build.
#include "harness/cli/tests/kernel_test.h"

namespace pmusim {
namespace {

class PatchSources : public KernelTest {
 protected:
  CommandResult piped(const std::string& input, Words arguments) const {
    Command command = command_of(std::move(arguments));
    command.input = input;
    return run_command(command);
  }

  void commit_file(const std::string& file, const std::string& text) const {
    write("repo/" + file, text);
    Command command = scripted(
        "cd repo && git init -q && git add -A && git -c user.name=t -c user.email=t@ commit -qm "
        "Edit",
        {});
    command.environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"},
                           {"GIT_DIR", std::nullopt},
                           {"GIT_INDEX_FILE", std::nullopt},
                           {"GIT_WORK_TREE", std::nullopt}};
    ASSERT_THAT(run_command(command), ExitsWith(0));
  }

  // Runs the command that a report prints last.
  CommandResult replayed(const std::string& report) const {
    const std::size_t start = report.rfind(PMUSIM_PROGRAM);
    return run_command(scripted(start == std::string::npos ? "exit 99" : report.substr(start), {}));
  }

  const std::string racy_ = intel_file_without_early_drain();
  const std::string race_ = diff_of(kIntelFile, stock(kIntelFile), racy_);
};

TEST_F(PatchSources, StandardInputServesEveryScenarioAndTheReplay) {
  const CommandResult result = piped(race_, {"run", kNmiInsideRead, kAbcRace, "--patch", "-"});
  EXPECT_THAT(result, ExitsWith(1));
  EXPECT_THAT(replayed(result.output.substr(
                  0, result.output.find("\n\n", result.output.rfind(PMUSIM_PROGRAM)))),
              ExitsWith(1));
  EXPECT_THAT(
      piped(mail_of("[PATCH] Drain later", race_), {"run", kAbcRace, "--each", "--patch=-"}).output,
      HasSubstr("FAIL 1/1 Drain later"));
  EXPECT_THAT(piped(race_, {"diff", kAbcRace, "--old-patch", "-", "--patch", "-"}).errors,
              HasSubstr("only one of the patches"));
}

TEST_F(PatchSources, AShrunkScenarioKeepsAPatchFromStandardInput) {
  EXPECT_THAT(piped(race_, {"explore", kAbcRace, "--patch", "-", "--out", "out.yaml"}),
              ExitsWith(1));
  EXPECT_THAT(pmusim({"run", "out.yaml"}), ExitsWith(1));
}

TEST_F(PatchSources, CommitsOfTheCurrentDirectoryStayTheSameWhenItMovesOn) {
  commit_file(kIntelFile, stock(kIntelFile));
  commit_file(kIntelFile, racy_);
  EXPECT_THAT(
      run_command(scripted("cd repo/arch && \"$@\"", {"explore", kAbcRace, "--patch",
                                                      "HEAD~1..HEAD", "--out", "../../out.yaml"})),
      ExitsWith(1));
  commit_file(kIntelFile, stock(kIntelFile));
  EXPECT_THAT(pmusim({"run", "out.yaml"}), ExitsWith(1));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--patch", "repo@HEAD~2..@1"}), ExitsWith(1));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--patch", "HEAD~1..HEAD"}).errors,
              HasSubstr("must be a git repository"));
}

// The repository is no kernel, so the refusal shows which revision was to be built.
TEST_F(PatchSources, CommitsOfTheKernelsTreeGoOnTopOfTheirBase) {
  commit_file("README", "1\n");
  commit_file("README", "2\n");
  for (const Words& command : {Words{"run", kAbcRace}, Words{"diff", kAbcRace}}) {
    Words arguments = command;
    arguments.insert(arguments.end(), {"--kernel", "repo", "--patch", "HEAD~1.."});
    EXPECT_THAT(pmusim(arguments).errors,
                AllOf(HasSubstr("goes on top of HEAD~1"),
                      ContainsRegex("repo@[0-9a-f]+: not a Linux source tree")));
  }
}

TEST_F(PatchSources, AScenarioInAFolderMayNameAVersionOrATreeOfThatName) {
  const std::string name = fmt::format("linux-{}", kernels::kDefaultKernel);
  write("sub/a.yaml", "kernel: " + name + '\n' + sampling_scenario("  - read: A\n"));
  EXPECT_THAT(pmusim({"run", "sub/a.yaml"}), ExitsWith(0));
  write("sub/" + name + "/README", "");
  EXPECT_THAT(pmusim({"run", "sub/a.yaml"}).errors, HasSubstr("not a Linux source tree"));
}

}  // namespace
}  // namespace pmusim
