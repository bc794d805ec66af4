// Where outputs go, and what happens when they cannot.
#include <fcntl.h>

#include <cstdlib>

#include "harness/cli/tests/export_test.h"
#include "harness/support/descriptor.h"

namespace pmusim {
namespace {

class Outputs : public ExportTest {
 protected:
  Words files_below(const std::string& folder) const {
    Words files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_of(folder))) {
      if (!entry.is_directory()) {
        files.push_back(entry.path().lexically_relative(path_of(folder)));
      }
    }
    std::ranges::sort(files);
    return files;
  }

  std::string on_terminal(const std::string& variables, Words arguments) const {
    const Descriptor master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    EXPECT_EQ(unlockpt(master.number()), 0);
    run_command(scripted(
        fmt::format(R"(exec env -u NO_COLOR {} "$@" >{})", variables, ptsname(master.number())),
        std::move(arguments)));
    std::string text;
    while (master.read_some(text) > 0) {
    }
    std::erase(text, '\r');
    return text;
  }

  const std::string passing_ = write("scenarios/a.yaml", sampling_scenario("  - overflow: A\n"));
  const Words exports_ = {"--html", "--vcd", "--perfetto", "--perf-data"};
};

TEST_F(Outputs, NoExportChangesTheRunAndEachIsTheSameEveryTime) {
  for (const std::string& scenario :
       {kAbcRace, kUpdateAba,
        std::string(PMUSIM_SOURCE_DIR "/scenarios/smp/parallel-sampling.yaml")}) {
    const CommandResult plain = pmusim({"run", scenario, "--json", "--trace", "plain.trace"});
    for (const std::string folder : {"first/", "second/"}) {
      Words arguments = {"run", scenario, "--json", "--trace", "watched.trace"};
      for (const std::string& option : exports_) {
        arguments.insert(arguments.end(), {option, folder});
      }
      EXPECT_EQ(pmusim(arguments).output, plain.output);
      EXPECT_TRUE(read_file(path_of("watched.trace")) == read_file(path_of("plain.trace")));
    }
  }
  EXPECT_EQ(files_below("first").size(), 12);
  output_of({"diff", "--brief", "--recursive", "first", "second"});
}

TEST_F(Outputs, AFolderGetsAFileForEachScenarioAndCase) {
  write("scenarios/deep/a.yaml", read_file(path_of(passing_)) + "cases: [{cpu: zen4}]\n");
  ASSERT_THAT(pmusim({"test", "scenarios", passing_, "--html", "out/pages/"}), ExitsWith(0));
  EXPECT_THAT(files_below("out/pages"),
              ElementsAre("a-2.html", "a.html", "deep/a.case1.html", "deep/a.html"));

  ASSERT_THAT(pmusim({"test", "scenarios/deep/a.yaml", "--html", "own.html"}), ExitsWith(0));
  EXPECT_THAT(read_file(path_of("own.html")),
              AllOf(HasSubstr("skylake-x"), Not(HasSubstr("zen4"))));
}

TEST_F(Outputs, AnOutputThatCannotBeIsRefusedBeforeAnythingRuns) {
  const std::string other = write("other.yaml", read_file(path_of(passing_)));
  write("my.diff", "");
  const std::pair<Words, std::string> mistakes[] = {
      {{"run", passing_, other, "--vcd", "a.vcd"}, "name a folder"},
      {{"test", "scenarios", "--html", "a.html"}, "name a folder"},
      {{"run", passing_, "--html", "absent/a.html"}, "^absent/a.html: cannot write: No such file"},
      {{"run", passing_, "--perfetto", "other.yaml/a"}, "cannot write: Not a directory"},
      {{"run", passing_, "--perfetto", "other.yaml/a/"}, "cannot make this folder"},
      {{"run", passing_, "--junit", "scenarios"}, "cannot write: Is a directory"},
      {{"run", passing_, "--trace", "absent/a"}, "cannot write"},
      {{"run", passing_, "--html", ""}, "needs the name of a file"},
      {{"run", "--html", other, passing_}, "^other.yaml: --html would overwrite"},
      {{"run", passing_, "--patch", "my.diff", "--junit", "./my.diff"}, "would overwrite"},
      {{"run", passing_, "--html", "a", "--vcd", "./a"}, "both --html and --vcd"},
      {{"run", passing_, "--ktap", "--json"}, "choose one"},
      {{"run", passing_, "--each", "--patch", kNoEarlyDrain, "--html", "a"}, "leave out --each"}};
  for (const auto& [arguments, message] : mistakes) {
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, ContainsRegex(message));
    EXPECT_THAT(result.output, IsEmpty());
  }
  EXPECT_THAT(files_below("."), ElementsAre("my.diff", "other.yaml", "scenarios/a.yaml"));
}

TEST_F(Outputs, ASkippedScenarioSaysThatItWroteNothing) {
  write("skip.yaml",
        "cpu: zen4\ndriver: none\nneeds: [pebs-counter-snapshots]\nsteps: [{run: {cycles: 1}}]\n");
  const CommandResult result = pmusim({"run", "skip.yaml", "--html", "a.html"});
  EXPECT_THAT(result, ExitsWith(125));
  EXPECT_THAT(result.errors, HasSubstr("a.html: not written: the scenario is skipped"));
}

TEST_F(Outputs, AFullDiskIsAnErrorForEveryFormat) {
  Words options = exports_;
  options.emplace_back("--junit");
  for (const std::string& option : options) {
    const CommandResult result = pmusim({"run", passing_, option, "/dev/full"});
    EXPECT_THAT(result, ExitsWith(2)) << option;
    EXPECT_THAT(result.errors, HasSubstr("/dev/full: cannot write: No space left"));
    EXPECT_THAT(result.output, StartsWith("PASS")) << "the verdict is not lost";
  }
}

// A limit on the size of files fails a write half-way, as a full disk does.
TEST_F(Outputs, AGoldenThatDoesNotFitLeavesTheOldOneWhole) {
  ASSERT_THAT(pmusim({"test", "scenarios", "--update"}), ExitsWith(0));
  const std::string golden = read_file(path_of("traces/a.trace"));
  write(passing_,
        sampling_scenario("  - overflow: A\n  - read: A\n  - reset: A\n  - overflow: A\n"));
  const CommandResult result =
      run_command(scripted(R"(ulimit -f 1 && exec "$@")", {"test", "scenarios", "--update"}));
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.errors, HasSubstr("traces/a.trace: cannot write: File too large"));
  EXPECT_EQ(result.output, "0 passed, 0 failed, 0 skipped, 1 bad input\n");
  EXPECT_THAT(files_below("traces"), ElementsAre("a.trace"));
  EXPECT_EQ(read_file(path_of("traces/a.trace")), golden);
}

TEST_F(Outputs, AClosedPipeEndsAnUpdateAtOnceAndLeavesOnlyWholeGoldens) {
  for (const char* name : {"b", "c", "d", "e"}) {
    write(fmt::format("scenarios/{}.yaml", name), read_file(path_of(passing_)));
  }
  const CommandResult result =
      run_command(scripted(R"(mkfifo pipe && exec 3<>pipe >pipe 3<&- && exec "$@")",
                           {"test", "scenarios", "--update", "--verbose", "--jobs", "4"}));
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_EQ(result.errors, "pmusim: cannot write to standard output: Broken pipe\n");
  EXPECT_THAT(files_below("traces"), ElementsAre("a.trace"));
  EXPECT_THAT(pmusim({"test", "scenarios"}), ExitsWith(0));
}

TEST_F(Outputs, ColourIsOnlyForATerminalThatWantsIt) {
  ASSERT_THAT(pmusim({"test", "scenarios", "--update"}), ExitsWith(0));
  write(passing_, sampling_scenario("  - overflow: A\n", 2000));
  write("scenarios/b.yaml", sampling_scenario("  - expect: {A: 1}\n"));
  write("scenarios/c.yaml", sampling_scenario("  - read: A\n"));
  const Words test = {"test", "scenarios"};
  EXPECT_THAT(lines_in(on_terminal("TERM=xterm", test)),
              AllOf(Contains(StartsWith("\x1b[1;31mFAIL\x1b[0m scenarios/b.yaml")),
                    Contains("\x1b[32mok\x1b[0m   scenarios/c.yaml: no golden"),
                    Contains(StartsWith("\x1b[31m>1 expect")), Contains(StartsWith("\x1b[31m- ")),
                    Contains(StartsWith("\x1b[32m+ "))));

  const std::string plain = run_command(scripted(R"(TERM=xterm "$@")", test)).output;
  EXPECT_THAT(plain, AllOf(HasSubstr("FAIL"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(on_terminal("TERM=xterm NO_COLOR=1", test), plain);
  EXPECT_EQ(on_terminal("TERM=dumb", test), plain);
  for (const char* format : {"--json", "--ktap"}) {
    EXPECT_THAT(on_terminal("TERM=xterm", {"test", "scenarios", format}),
                AllOf(HasSubstr("c.yaml"), Not(HasSubstr("\x1b"))));
  }
}

}  // namespace
}  // namespace pmusim
