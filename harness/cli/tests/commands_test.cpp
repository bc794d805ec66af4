#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

class Commands : public ProgramTest {
 protected:
  Words names_listed(Words arguments) const {
    arguments.insert(arguments.begin(), "list");
    const std::string text = pmusim(arguments).output;
    Words names;
    for (const json::value& item : objects(0, arguments)) {
      names.push_back(text_at(item, "/name"));
      EXPECT_THAT(text, HasSubstr(names.back()));
    }
    return names;
  }

  const std::string passing_ = write("pass.yaml", sampling_scenario("  - count: {A: 5}\n"));
  const std::string failing_ = write("fail.yaml", sampling_scenario("  - expect: {A: 1}\n"));
  const std::string broken_ = write("broken.yaml", sampling_scenario("  - raed: A\n"));
  const std::string unreached_ = write("unreached.yaml", sampling_scenario(R"(  - read: A
    during: [{at: {in: intel_pmu_handle_irq, after: entry}, do: [{overflow: A}]}]
)"));
};

TEST_F(Commands, TheWorstOfSeveralFilesDecidesTheExitStatus) {
  const struct {
    Words files;
    int status;
    int bisecting;
  } runs[] = {{{passing_}, 0, 0},
              {{failing_}, 1, 1},
              {{broken_}, 2, 128},
              {{"absent.yaml"}, 2, 128},
              {{unreached_}, 3, 125},
              {{unreached_, passing_}, 3, 125},
              {{unreached_, failing_, passing_}, 1, 1},
              {{failing_, unreached_}, 1, 1},
              {{broken_, failing_, unreached_}, 2, 128},
              {{unreached_, failing_, broken_}, 2, 128}};
  for (const auto& run : runs) {
    for (const char* command : {"run", "test"}) {
      Words arguments = run.files;
      arguments.insert(arguments.begin(), command);
      SCOPED_TRACE(testing::PrintToString(arguments));
      EXPECT_THAT(pmusim(arguments), ExitsWith(run.status));
      arguments.emplace_back("--bisect");
      EXPECT_THAT(pmusim(arguments), ExitsWith(run.bisecting));
    }
  }
}

TEST_F(Commands, EachFileGetsItsVerdictInOrderEvenAfterABrokenOne) {
  Words verdicts;
  for (const json::value& outcome : objects(2, {"run", unreached_, broken_, failing_, passing_})) {
    verdicts.push_back(text_at(outcome, "/file") + ' ' + text_at(outcome, "/verdict"));
  }
  EXPECT_THAT(verdicts,
              ElementsAre("unreached.yaml inconclusive", "fail.yaml fail", "pass.yaml pass"));
}

TEST_F(Commands, AKernelThatLacksAFeatureIsSkipped) {
  const auto on_old_kernel = [](const char* command) {
    return Words{command, kAbcRace, "--kernel", "6.12"};
  };
  EXPECT_EQ(text_at(object(125, on_old_kernel("run")), "/verdict"), "skip");
  EXPECT_EQ(text_at(object(0, on_old_kernel("test")), "/verdict"), "skip");
  EXPECT_THAT(pmusim({"test", kAbcRace, "--kernel", "6.12", "--bisect"}), ExitsWith(125));
}

TEST_F(Commands, AMistakeIsNamedWithTheNearestWord) {
  const std::pair<Words, std::string> mistakes[] = {
      {{"run", broken_}, "^broken.yaml:4:5: .*'raed'.*'read'"},
      {{"rnu", passing_}, "'rnu'.*'run'"},
      {{"run", passing_, "--jsno"}, "'--jsno'.*'--json'"},
      {{"list", "cheks"}, "'cheks'.*'checks'"},
      {{"run", passing_, "--jobs", "0"}, "--jobs"},
      {{"run", passing_, "--kernel", "2.4"}, "unknown kernel '2.4'"},
      {{"run", passing_, "--patch", "absent.diff"}, "absent.diff"},
      {{"run"}, "usage"}};
  for (auto [arguments, message] : mistakes) {
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, ContainsRegex(message));
    EXPECT_THAT(result.output, IsEmpty());
    arguments.emplace_back("--bisect");
    EXPECT_THAT(pmusim(arguments), ExitsWith(128));
  }
}

TEST_F(Commands, ListsHoldWhatScenariosMayName) {
  EXPECT_THAT(names_listed({"checks"}),
              IsSupersetOf({"monotonic", "exact", "no-stuck", "no-lost", "no-phantom", "no-warn",
                            "no-crash", "no-hang", "no-unknown-nmi", "sample-fields",
                            "group-coherent", "time-exact", "head-monotonic", "user-read"}));
  EXPECT_THAT(names_listed({"choices"}), IsSupersetOf({"pmi-skid", "assist-delay"}));
  EXPECT_THAT(names_listed({"events"}), IsSupersetOf({"cycles", "page-faults"}));
  EXPECT_THAT(names_listed({"events", "--cpu", "zen4"}), Contains("ex_ret_instr"));
  EXPECT_THAT(names_listed({"msrs"}), Contains("GLOBAL_CTRL"));
  EXPECT_THAT(names_listed({"msrs", "--cpu", "zen2"}),
              AllOf(Not(IsEmpty()), Not(Contains("GLOBAL_CTRL"))));
  EXPECT_THAT(names_listed({"options"}), Not(IsEmpty()));
  EXPECT_THAT(names_listed({"features"}), Contains("pebs-counter-snapshots"));
}

TEST_F(Commands, EveryListedCpuCounts) {
  const Words cpus = names_listed({"cpus"});
  EXPECT_THAT(cpus, IsSupersetOf({"lunarlake", "skylake-x", "zen2", "zen3", "zen4", "zen5"}));
  for (const std::string& cpu : cpus) {
    write("cpu.yaml", "cpu: " + cpu + "\nevents: {A: 'branches:u'}\nsteps: [{count: {A: 42}}]\n");
    EXPECT_EQ(number_at(object(0, {"run", "cpu.yaml"}), "/events/A/count"), 42) << cpu;
  }
}

}  // namespace
}  // namespace pmusim
