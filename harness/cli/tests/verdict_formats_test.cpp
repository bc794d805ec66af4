// --ktap and --junit.
#include "harness/cli/tests/export_test.h"
#include "harness/kernels/builder.h"

namespace pmusim {
namespace {

class VerdictFormats : public ExportTest {
 protected:
  VerdictFormats() {
    const std::string wrong = "  - expect: {A: 1}\n";
    write("s/1-pass.yaml", sampling_scenario("  - count: {A: 5}\n"));
    write("s/2-fail.yaml", sampling_scenario(wrong));
    write("s/3-cases.yaml", sampling_scenario(wrong) + "fails: expect\ncases: [{fails: exact}]\n");
    write("s/4-broken.yaml", sampling_scenario("  - raed: A\n"));
    write("s/5-unreached.yaml", sampling_scenario(R"(  - read: A
    during: [{at: {in: intel_pmu_handle_irq, after: entry}, do: [{overflow: A}]}]
)"));
    write("s/6-skip.yaml",
          "cpu: skylake-x\ndriver: none\nneeds: [pebs-counter-snapshots]\nsteps: [{run: {cycles: "
          "1}}]\n");
    write("s/" + kHostileFile, hostile_scenario("  - expect: {nmis: 7}\n"));
  }

  CommandResult parse_with_kunit(const std::string& ktap) const {
    const fs::path tools = kernels::default_event_lists([](std::string_view) {}) / "../../../..";
    write("results.ktap", ktap);
    return run_command({.arguments = {"python3", "-B", tools / "testing/kunit/kunit.py", "parse",
                                      path_of("results.ktap")},
                        .environment = {{"PYTHONIOENCODING", "utf-8"}}});
  }

  std::string xpath(const std::string& expression) const {
    return std::string(trimmed(output_of({"xmllint", "--xpath", expression, "junit.xml"})));
  }
};

TEST_F(VerdictFormats, KunitParsesEveryKindOfVerdict) {
  const CommandResult result = pmusim({"test", "s", "--ktap"});
  ASSERT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.output,
              HasSubstr("# 2 passed, 3 failed, 1 skipped, 1 inconclusive, 1 bad input"));
  Words results = lines_in(result.output);
  std::erase_if(results, [](const std::string& line) { return trimmed(line).starts_with('#'); });
  EXPECT_THAT(results,
              ElementsAre("KTAP version 1", "1..7", "ok 1 s/1-pass.yaml", "not ok 2 s/2-fail.yaml",
                          "  KTAP version 1", "  1..2",
                          "  ok 1 s/3-cases.yaml, as written # XFAIL fails expect, as it should",
                          "  not ok 2 s/3-cases.yaml, case 1", "not ok 3 s/3-cases.yaml",
                          StartsWith("not ok 4 s/4-broken.yaml # ERROR s/4-broken.yaml:4:5: "),
                          StartsWith("not ok 5 s/5-unreached.yaml # ERROR inconclusive: "),
                          "ok 6 s/6-skip.yaml # SKIP none lacks pebs-counter-snapshots",
                          "not ok 7 s/<i>&\"\\x23SKIP\\nok 9 \\xff$end.yaml"));

  const CommandResult parsed = parse_with_kunit(result.output);
  EXPECT_THAT(parsed, ExitsWith(1));
  EXPECT_THAT(parsed.output,
              AllOf(HasSubstr("Ran 8 tests: passed: 2, failed: 5, skipped: 1\n"),
                    HasSubstr("[SKIPPED] s/6-skip.yaml"), HasSubstr("expect: A is 0, expected 1")));
}

TEST_F(VerdictFormats, KunitPassesARunThatPasses) {
  const CommandResult result = pmusim({"run", "s/1-pass.yaml", kAbcRace, "--ktap"});
  ASSERT_THAT(result, ExitsWith(0));
  const CommandResult parsed = parse_with_kunit(result.output);
  EXPECT_THAT(parsed, ExitsWith(0));
  EXPECT_THAT(parsed.output, HasSubstr("Ran 2 tests: passed: 2\n"));
}

TEST_F(VerdictFormats, EveryFileThatMeetsTheSameErrorHasAResult) {
  const CommandResult result =
      pmusim({"run", "s/1-pass.yaml", "s/2-fail.yaml", "--ktap", "--patch", "absent.diff"});
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(lines_in(result.output),
              Contains(ContainsRegex("^not ok 2 .* # ERROR .*absent.diff")));
  EXPECT_EQ(lines_in(result.errors).size(), 1);
}

TEST_F(VerdictFormats, JunitTellsFailuresErrorsAndSkipsApart) {
  EXPECT_EQ(text_at(objects(2, {"test", "s", "--junit", "junit.xml"}).back(), "/file"),
            "s/<i>&\"#SKIP\nok 9 \\xff$end.yaml");
  EXPECT_EQ(xpath("concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', /*/@skipped)"),
            "8 3 2 1");
  const auto message = [&](const std::string& name, const std::string& element) {
    return xpath(fmt::format("string(//testcase[@name='s/{}']/{}/@message)", name, element));
  };
  EXPECT_EQ(message("2-fail.yaml", "failure"), "expect: A is 0, expected 1, in step 1");
  EXPECT_EQ(message("3-cases.yaml, case 1", "failure"), "should fail exact, but does not");
  EXPECT_THAT(message("4-broken.yaml", "error"), HasSubstr("'raed'"));
  EXPECT_THAT(message("5-unreached.yaml", "error"), StartsWith("inconclusive: "));
  EXPECT_THAT(message("6-skip.yaml", "skipped"), HasSubstr("lacks"));
  EXPECT_EQ(xpath("string(//testcase[@name='s/3-cases.yaml'])"),
            "fails expect, as it should\nno golden");
  EXPECT_EQ(xpath("concat((//error)[1]/@type, ', ', (//error)[2]/@type)"),
            "bad input, inconclusive");
  EXPECT_THAT(xpath("string(//failure)"), HasSubstr("driver function"));

  EXPECT_EQ(xpath("string(//testsuite[7]/testcase/@name)"), "s/<i>&\"#SKIP\\nok 9 \\xff$end.yaml");
  EXPECT_THAT(unwrapped(xpath("string(//testsuite[7])")), HasSubstr(kHostileName));
}

}  // namespace
}  // namespace pmusim
