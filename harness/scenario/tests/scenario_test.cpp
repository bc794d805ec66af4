#include "harness/scenario/scenario.h"

#include <gtest/gtest.h>

#include "harness/scenario/check_names.h"
#include "harness/support/files.h"
#include "harness/support/tests/refusal.h"

namespace pmusim {
namespace {

// The text starts on line 3.
ScenarioFile file_with(const std::string& text) {
  return parse_scenario("cpu: zen4\nsteps: []\n" + text, "dir/s.yaml");
}

std::string settings_text(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings) {
    text += setting.name.text + "=" + setting.value.text + " ";
  }
  return text;
}

TEST(Scenario, HasDefaults) {
  const Scenario scenario = file_with("events:\nhardware:").scenario;
  EXPECT_EQ(scenario.cpu_count, 1U);
  EXPECT_EQ(scenario.driver.text, "linux");
  EXPECT_EQ(scenario.tasks, std::vector<std::string>{"main"});
  EXPECT_TRUE(scenario.events.empty() && !scenario.kernel && !scenario.fails);
}

TEST(Scenario, ReadsTopLevelKeys) {
  const Scenario scenario =
      file_with(
          "format: 1\nabout: >\n  Two\n  lines.\ncpus: [core, atom]\nneeds: x\ntasks: [a, b]\n"
          "hardware: {pmi-skid: 20us}\nsysctl: {s: -1}\noptions: {o: v}\n"
          "explore: {hardware: {pmi-skid: [0, 1]}}\nfails: no-stuck")
          .scenario;
  EXPECT_EQ(scenario.about, "Two lines.");
  EXPECT_EQ(scenario.cpu_count, 2U);
  EXPECT_EQ(scenario.core_types.at(1).text, "atom");
  EXPECT_EQ(scenario.needs.at(0).text, "x");
  EXPECT_EQ(scenario.tasks.at(1), "b");
  EXPECT_EQ(settings_text(scenario.hardware) + settings_text(scenario.sysctl) +
                settings_text(scenario.options),
            "pmi-skid=20us s=-1 o=v ");
  EXPECT_EQ(scenario.explore.hardware.at(0).values.at(1).text, "1");
  EXPECT_EQ(scenario.fails.value_or(ExpectedFailure{}).checks.at(0), "no-stuck");
}

TEST(Scenario, PathsAreRelativeToIt) {
  const std::vector<std::pair<std::string, std::string>> kernels{
      {"6.10", "6.10"},
      {"./6.10", "dir/./6.10"},
      {"../linux@v6.1~2", "dir/../linux@v6.1~2"},
      {"/src/linux", "/src/linux"},
      {"6.1.tar.xz", "dir/6.1.tar.xz"}};
  for (const auto& [written, meant] : kernels) {
    EXPECT_EQ(file_with("kernel: " + written).scenario.kernel.value_or(Text{}).text, meant);
  }
  EXPECT_EQ(file_with("patch: a b.diff").scenario.patches.at(0).text, "dir/a b.diff");
  EXPECT_EQ(file_with("patch: [a, b]").scenario.patches.at(1).text, "dir/b");
  EXPECT_EQ(file_with("driver: my.c").scenario.driver.text, "dir/my.c");
}

TEST(Scenario, APathMayStartAtHome) {
  setenv("HOME", "/home/user", 1);
  EXPECT_EQ(file_with("kernel: ~/linux").scenario.kernel.value_or(Text{}).text, "/home/user/linux");
  EXPECT_EQ(file_with("patch: ./~/a").scenario.patches.at(0).text, "dir/./~/a");
}

TEST(Scenario, CasesOverrideKeysAndMergeSettings) {
  const ScenarioFile file = file_with(
      "hardware: {a: 1, b: 2}\npatch: [x, y]\nfails: exact\ncases:\n"
      "  - {hardware: {b: 3, c: 4}, patch: z}\n  - {fails: none, cpus: 2}\n  - {fails: no-warn}");
  ASSERT_EQ(file.cases.size(), 3U);
  EXPECT_EQ(file.cases[0].label, "{hardware: {b: 3, c: 4}, patch: z}");
  EXPECT_EQ(settings_text(file.cases[0].scenario.hardware), "a=1 b=3 c=4 ");
  EXPECT_EQ(file.cases[0].scenario.patches.size(), 1U);
  EXPECT_EQ(file.cases[0].scenario.fails.value_or(ExpectedFailure{}).checks.at(0), "exact");
  EXPECT_EQ(settings_text(file.cases[1].scenario.hardware), "a=1 b=2 ");
  EXPECT_TRUE(!file.cases[1].scenario.fails && file.cases[1].scenario.cpu_count == 2);
  EXPECT_EQ(file.cases[2].scenario.fails.value_or(ExpectedFailure{}).checks.at(0), "no-warn");
}

TEST(Scenario, KeysAreValidated) {
  std::string tasks = "tasks:\n";
  for (int i = 0; i <= 1024; ++i) {
    tasks += "- t" + std::to_string(i) + "\n";
  }
  std::string cases = "about: " + std::string(1 << 20, 'x') + "\ncases: [";
  for (int i = 0; i < 20; ++i) {
    cases += "{}, ";
  }
  expect_refusals(file_with, {
                                 {"evnets: {}", 3, 1, "did you mean 'events'?"},
                                 {"cpu: zen5", 3, 1, "repeated"},
                                 {"novelty: 1\nformat: 2", 4, 9, "needs a newer pmusim"},
                                 {"format: 0", 3, 9, "at least 1"},
                                 {"cpus: 0", 3, 7, "at least one CPU"},
                                 {"cpus: 257", 3, 7, "limit of 256 CPUs"},
                                 {"driver: linx", 3, 9, "did you mean 'linux'?"},
                                 {"kernel: ''", 3, 9, "cannot be empty"},
                                 {"hardware: {pmi-skid: [1]}", 3, 22, "found a list"},
                                 {"tasks: [a, a]", 3, 12, "'a' is repeated"},
                                 {R"(tasks: ["a\nb"])", 3, 9, "line break"},
                                 {tasks, 1028, 3, "limit of 1024 tasks"},
                                 {"explore: 1", 3, 10, "expected a map"},
                                 {"fails: exat", 3, 8, "did you mean 'exact'?"},
                                 {"cases: {}", 3, 8, "expected a list"},
                                 {"cases: [{cases: []}]", 3, 17, "cases of its own"},
                                 {"cases: [{pach: x}]", 3, 10, "did you mean 'patch'?"},
                                 {"cpus: 2\nevents: {A: {event: cs, cpu: 1}}\ncases: [{cpus: 1}]",
                                  4, 30, "in the case on line 5"},
                                 {cases + "]", 4, 8, "all cases written out"},
                             });
}

TEST(Scenario, TheWholeFileIsValidated) {
  expect_refusals(
      [](const std::string& text) { parse_scenario(text, "s"); },
      {
          {"", 1, 1, "empty"},
          {"- read: A", 1, 1, "expected a map for a scenario"},
          {"steps: []", 1, 1, "'cpu' is missing"},
          {"cpu: zen4", 1, 1, "'steps' is missing"},
          {"cpu: [zen4]\nsteps: []", 1, 6, "found a list"},
          {"cpu: zen4\nsteps: [read: A]", 2, 15, "declares none"},
          {"cpu: zen4\nevents: {cycles,cs}:S\nsteps: []", 2, 20, "quotes"},
          {"cpu: zen4\nevents: cs\nsteps: [recycle-rmid: cs]", 3, 9, "needs 'driver: cqm'"},
          {"cpu: zen4\nsteps: [{tick: 1, during: {at: anywhere, do:\n {online: 0}}}]", 3, 3,
           "another 'cpu'"},
          {"cpu: zen4\nsteps: []\nschedule: {image: a, switches: {point: 1, cpu: 0, to:\n 1}}", 4,
           2, "no CPU 1"},
      });
}

TEST(Scenario, TheNamesToExploreAreLimited) {
  std::string text = "cpu: zen4\nsteps: []\nexplore:\n  options:\n";
  for (int name = 0; name < 1024; ++name) {
    text += "    o" + std::to_string(name) + ": all\n";
  }
  EXPECT_EQ(parse_scenario(text, "s").scenario.explore.options.size(), 1024U);
  expect_refusals([](const std::string& more) { parse_scenario(more, "s"); },
                  {{text + "    last: all\n", 5, 5, "limit of 1024"}});
}

TEST(Scenario, TheManualsExampleLoads) {
  const std::string manual = read_file(PMUSIM_SOURCE_DIR "/docs/scenarios.md");
  const std::size_t start = manual.find('\n', manual.find("```yaml"));
  const TemporaryDirectory folder;
  write_file(folder.path() / "s.yaml", manual.substr(start, manual.find("```", start) - start));
  const ScenarioFile file = load_scenario(folder.path() / "s.yaml");
  EXPECT_EQ(file.scenario.file, folder.path() / "s.yaml");
  EXPECT_FALSE(file.scenario.steps.empty());
}

TEST(Checks, NamesLeadBackToTheirCheck) {
  for (const CheckInfo& info : kChecks) {
    EXPECT_EQ(find_check(check_name(info.check)), info.check);
  }
  EXPECT_EQ(find_check("none"), std::nullopt);
}

}  // namespace
}  // namespace pmusim
