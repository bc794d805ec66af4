#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

const std::string kUpdateAbaFix = PMUSIM_SOURCE_DIR "/scenarios/findings/fixes/update-aba.cocci";

class TestCommand : public ProgramTest {
 protected:
  void write_counting(int count, const std::string& more = "") const {
    const std::string steps = fmt::format("  - count: {{A: {}}}\n  - read: A\n", count);
    write("scenarios/deep/a.yaml", sampling_scenario(steps) + more);
  }

  CommandResult test(Words options = {}) const {
    options.insert(options.begin(), {"test", "scenarios"});
    return pmusim(options);
  }

  const fs::path golden_ = path_of("traces/deep/a.trace");
};

TEST_F(TestCommand, HoldsAScenarioToItsFails) {
  const std::string wrong = "  - expect: {A: 6}\n";
  write_counting(5, wrong + "fails: expect\n");
  EXPECT_THAT(test(), ExitsWith(0));
  EXPECT_THAT(pmusim({"run", "scenarios/deep/a.yaml"}), ExitsWith(1)) << "run ignores `fails`";

  write_counting(5, wrong + "fails: exact\n");
  EXPECT_THAT(test(), ExitsWith(1)) << "another check's failure does not do";

  write_counting(5, "fails: exact\n");
  const CommandResult passing = test();
  EXPECT_THAT(passing, ExitsWith(1));
  EXPECT_THAT(unwrapped(passing.output), HasSubstr("should fail exact"));
}

TEST_F(TestCommand, RunsEachCaseUnlessTheKernelIsOverridden) {
  write_counting(5, R"(cases:
  - {cpu: zen4}
  - {steps: [{expect: {A: 1}}], fails: expect}
  - {steps: [{expect: {A: 2}}]}
)");
  Words verdicts;
  for (const json::value& outcome : objects(1, {"test", "scenarios"})) {
    verdicts.push_back(text_at(outcome, "/verdict"));
  }
  EXPECT_THAT(verdicts, ElementsAre("pass", "pass", "pass", "fail"));
  EXPECT_THAT(test().output, AllOf(HasSubstr("3 passed, 1 failed"), HasSubstr("--case 3")));
  EXPECT_THAT(pmusim({"run", "scenarios/deep/a.yaml", "--case", "3"}), ExitsWith(1));

  EXPECT_THAT(objects(0, {"run", "scenarios/deep/a.yaml"}), testing::SizeIs(1));
  EXPECT_THAT(objects(0, {"test", "scenarios", "--patch", kNoEarlyDrain}), testing::SizeIs(1));
  EXPECT_THAT(objects(0, {"test", "scenarios", "--bisect"}), testing::SizeIs(1));
}

TEST_F(TestCommand, AChangedTraceFailsWithADiffUntilItIsUpdated) {
  write_counting(123);
  ASSERT_THAT(test(), ExitsWith(0));
  EXPECT_FALSE(fs::exists(golden_));
  ASSERT_THAT(test({"--update"}), ExitsWith(0));
  const std::string golden = read_file(golden_);
  EXPECT_THAT(test(), ExitsWith(0));

  write_counting(456);
  const CommandResult changed = test();
  EXPECT_THAT(changed, ExitsWith(1));
  EXPECT_THAT(lines_in(changed.output),
              AllOf(Contains("--- traces/deep/a.trace"), Contains(ContainsRegex("^-.*A.* 123")),
                    Contains(ContainsRegex("^\\+.*A.* 456")), Contains(HasSubstr("--update"))));
  EXPECT_EQ(read_file(golden_), golden);

  EXPECT_THAT(test({"--update"}), ExitsWith(0));
  EXPECT_THAT(test(), ExitsWith(0));
}

TEST_F(TestCommand, WithAPatchADifferenceIsOnlyPrinted) {
  write_counting(123);
  ASSERT_THAT(test({"--update"}), ExitsWith(0));
  const std::string golden = read_file(golden_);
  write_counting(456);
  const CommandResult patched = test({"--patch", kNoEarlyDrain});
  EXPECT_THAT(patched, ExitsWith(0));
  EXPECT_THAT(lines_in(patched.output), Contains(ContainsRegex("^\\+.*A.* 456")));

  EXPECT_THAT(test({"--patch", kNoEarlyDrain, "--update"}), ExitsWith(2));
  EXPECT_EQ(read_file(golden_), golden);
}

TEST_F(TestCommand, NoGoldenIsWrittenForAFailureOrWhereItIsDeclined) {
  write_counting(5, "  - expect: {A: 6}\n");
  EXPECT_THAT(test({"--update"}), ExitsWith(1));
  write_counting(5, "golden: false\n");
  EXPECT_THAT(test({"--update"}), ExitsWith(0));
  EXPECT_FALSE(fs::exists(golden_));
}

TEST_F(TestCommand, AListMeansTheseChecksAndNoOther) {
  const std::string two = "  - expect: {A: 6}\n  - wrmsr: {GLOBAL_CTRL: 0}\n  - count: {A: 9}\n";
  write_counting(5, two + "fails: expect\n");
  const Words all = checks_failed(object(0, {"test", "scenarios"}));
  ASSERT_GT(all.size(), 1);
  write_counting(5, two + fmt::format("fails: [{}]\n", fmt::join(all, ", ")));
  EXPECT_EQ(object(0, {"test", "scenarios"}).at("fails").as_array().size(), all.size());
  write_counting(5, two + "fails: expect\ncases: [{fails: [expect]}]\n");
  EXPECT_THAT(test(), ExitsWith(1));
  EXPECT_THAT(unwrapped(test().output), HasSubstr("case 1: should fail only expect, but fails"));
  write_counting(5, "  - expect: {A: 6}\nfails: [expect, exact]\n");
  EXPECT_THAT(unwrapped(test().output), HasSubstr("should fail exact, but does not"));
}

TEST_F(TestCommand, FailsHidesNoFailureThatAPatchBrings) {
  const std::string race = read_file(kAbcRace).substr(0, read_file(kAbcRace).find("\ncases:"));
  write("scenarios/a.yaml", race + "  - expect: {nmis: 99}\nfails: expect\n");
  EXPECT_THAT(test(), ExitsWith(0));
  EXPECT_THAT(test({"--patch", kUpdateAbaFix}), ExitsWith(0));
  EXPECT_THAT(
      json::serialize(object(1, {"test", "scenarios", "--patch", kNoEarlyDrain}).at("broke")),
      HasSubstr("monotonic"));
  const CommandResult each = test({"--patch", kNoEarlyDrain, "--each"});
  EXPECT_THAT(each, ExitsWith(1));
  EXPECT_THAT(each.output, AllOf(HasSubstr("FAIL 1/1"), HasSubstr("broke")));
}

TEST_F(TestCommand, NorTheSameCheckOnAnotherEvent) {
  std::string race = read_file(kAbcRace).substr(0, read_file(kAbcRace).find("\ncases:"));
  race.replace(race.find("events:\n"), 8, "cpus: 2\nevents:\n  D: {event: 'branches:u', cpu: 1}\n");
  write("scenarios/a.yaml",
        race + "  - {wrmsr: {V6_GP0_CTR: 7}, cpu: 1}\n  - read: D\nfails: exact\n");
  ASSERT_THAT(test(), ExitsWith(0));
  for (const Words& options :
       {Words{"--patch", kNoEarlyDrain}, {"--patch", kNoEarlyDrain, "--each"}}) {
    const CommandResult result = test(options);
    EXPECT_THAT(result, ExitsWith(1));
    EXPECT_THAT(unwrapped(result.output), HasSubstr("exact on A"));
  }
}

TEST_F(TestCommand, APassIsAFixOnAnyKernelButTheOneThatFailed) {
  write_counting(5);
  const std::string kernel = text_at(object(0, {"test", "scenarios"}), "/kernel");
  write_counting(5, fmt::format("fails: exact\nseen-on: {}\n", split(kernel, ' ').at(1)));
  EXPECT_THAT(test(), ExitsWith(1));
  EXPECT_EQ(text_at(object(0, {"test", "scenarios", "--patch", kUpdateAbaFix}), "/fixed/0"),
            "exact");
  write_counting(5, "fails: exact\nseen-on: 7.2.1\n");
  EXPECT_THAT(test(), ExitsWith(0));
  EXPECT_THAT(unwrapped(test().output),
              AllOf(HasSubstr("fixed: does not fail exact"), HasSubstr("1 fixed")));
  EXPECT_THAT(test({"--bisect"}), ExitsWith(1));
  write_counting(5, "  - expect: {A: 6}\nfails: exact\nseen-on: 7.2.1\n");
  EXPECT_EQ(text_at(object(0, {"test", "scenarios"}), "/verdict"), "skip") << "it is no fix";
  write_counting(5, "fails: exact\nseen-on: 7.3\n");
  EXPECT_THAT(test(), ExitsWith(2));
}

TEST_F(TestCommand, AFixThatNoLongerAppliesIsSkippedOnAnotherRelease) {
  write("scenarios/deep/fix.diff",
        "--- a/kernel/events/core.c\n+++ b/kernel/events/core.c\n@@ -1 +1 @@\n-no kernel has "
        "this\n+nor this\n");
  const std::string cases = "fails: exact\ncases: [{patch: fix.diff, fails: none}]\n";
  write_counting(5, cases);
  EXPECT_THAT(test(), ExitsWith(2));
  write_counting(5, cases + "seen-on: 7.2.1\n");
  EXPECT_EQ(text_at(objects(0, {"test", "scenarios"}).at(1), "/verdict"), "skip");
}

TEST_F(TestCommand, AGoldenOfAnotherReleaseDiffersWithoutFailing) {
  write_counting(123);
  ASSERT_THAT(test({"--update"}), ExitsWith(0));
  std::string golden = read_file(golden_);
  const std::size_t start = golden.find("# Linux ");
  write_file(golden_, golden.replace(start, golden.find('\n', start) - start, "# Linux 7.2.1"));
  EXPECT_EQ(text_at(object(0, {"test", "scenarios"}), "/golden"), "same");
  write_counting(456);
  EXPECT_EQ(text_at(object(0, {"test", "scenarios"}), "/golden"), "differs");
  EXPECT_THAT(test().output, AllOf(StartsWith("DIFF "), HasSubstr("1 with a golden that differs")));
}

TEST_F(TestCommand, AChangeInAMiddleRoundFails) {
  const auto write_rounds = [&](const std::vector<int>& counts) {
    std::string steps;
    for (const int count : counts) {
      steps += fmt::format("{{count: {{A: 1}}}}, {{wrmsr: {{PERFEVTSEL3: {}}}}}, ", count);
    }
    write("scenarios/deep/a.yaml",
          sampling_scenario("  - repeat: {times: 1, steps: [" + steps + "]}\n"));
  };
  write_rounds({1, 1, 1, 1, 1, 1});
  ASSERT_THAT(test({"--update"}), ExitsWith(0));
  write_rounds({1, 1, 2, 1, 1, 1});
  EXPECT_THAT(test(), ExitsWith(1));
}

TEST_F(TestCommand, AGoldenOfFormatOneStillPassesAndCanBeRenewed) {
  for (const std::string name : {"format-1.yml", "format-1.trace"}) {
    write(name, read_file(PMUSIM_SOURCE_DIR "/harness/cli/tests/samples/" + name));
  }
  EXPECT_EQ(text_at(object(0, {"test", "format-1.yml"}), "/golden"), "partial");
  EXPECT_EQ(text_at(object(0, {"test", "format-1.yml", "--update"}), "/golden"), "written");
  EXPECT_EQ(text_at(object(0, {"test", "format-1.yml"}), "/golden"), "same");
}

TEST_F(TestCommand, AMissingGoldenIsSaidAndCounted) {
  write_counting(5);
  EXPECT_EQ(text_at(object(0, {"test", "scenarios"}), "/golden"), "missing");
  EXPECT_THAT(test().output, AllOf(HasSubstr("a.yaml: no golden"), HasSubstr("1 with no golden")));
}

TEST_F(TestCommand, ACleanFolderGivesASummaryAndANamedFileItsLine) {
  write_counting(5, "golden: false\n");
  const std::string totals = "1 passed, 0 failed, 0 skipped\n";
  EXPECT_EQ(test().output, totals);
  EXPECT_EQ(test({"--verbose"}).output, "ok   scenarios/deep/a.yaml\n" + totals);
  EXPECT_EQ(pmusim({"test", "scenarios/deep/a.yaml"}).output, test({"--verbose"}).output);
  Words many(12, "scenarios/deep/a.yaml");
  many.front() = "test";
  EXPECT_EQ(pmusim(many).output, "11 passed, 0 failed, 0 skipped\n");
}

TEST_F(TestCommand, AFolderWithoutScenariosDoesNotPass) {
  write("scenarios/notes.txt", "");
  EXPECT_THAT(test(), ExitsWith(2));
}

}  // namespace
}  // namespace pmusim
