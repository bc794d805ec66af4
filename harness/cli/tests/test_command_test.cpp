#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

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

TEST_F(TestCommand, AFolderWithoutScenariosDoesNotPass) {
  write("scenarios/notes.txt", "");
  EXPECT_THAT(test(), ExitsWith(2));
}

}  // namespace
}  // namespace pmusim
