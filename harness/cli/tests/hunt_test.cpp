#include <set>

#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

const std::string kUndoFolder = PMUSIM_SOURCE_DIR "/scenarios/undo/";

class Hunt : public ProgramTest {
 protected:
  // All but the time that it took.
  json::object hunted(int status, Words arguments) const {
    arguments.insert(arguments.begin(), "hunt");
    json::object result = object(status, std::move(arguments)).as_object();
    EXPECT_EQ(result.erase("seconds"), 1);
    return result;
  }

  Words files_in(const std::string& folder) const {
    std::set<std::string> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_of(folder))) {
      files.insert(folder / entry.path().filename());
    }
    return {files.begin(), files.end()};
  }
};

std::int64_t sum_of(const json::value& counts) {
  std::int64_t sum = 0;
  for (const json::key_value_pair& entry : counts.as_object()) {
    sum += entry.value().as_int64();
  }
  return sum;
}

TEST_F(Hunt, FindsTheAssistRaceFromThePatchAlone) {
  const json::value result = hunted(1, {"--cpu", "lunarlake", "--patch", kNoEarlyDrain, "--out",
                                        "found", "--fail-fast", "--scenarios", "20000"});
  EXPECT_EQ(text_at(result, "/verdict"), "fail");
  EXPECT_EQ(result.at("complete"), false);
  EXPECT_THAT(checks_failed(result),
              Contains(testing::AnyOf("exact", "monotonic", "sample-fields")));
  EXPECT_LE(number_at(result, "/findings/0/steps"), 8);
  // A record of the group's precise event holds a snapshot of its plain one.
  const std::string scenario = text_at(result, "/findings/0/scenario");
  EXPECT_THAT(scenario, AllOf(ContainsRegex("p\".*read"), HasSubstr("group: ")));

  const std::string file = text_at(result, "/findings/0/file");
  ASSERT_THAT(files_in("found"), Contains(file));
  EXPECT_EQ(read_file(path_of(file)), scenario);
  EXPECT_THAT(checks_failed(object(1, {"run", file, "--patch", kNoEarlyDrain})),
              Contains(text_at(result, "/findings/0/check")));
  EXPECT_THAT(pmusim({"run", file, "--no-patch"}), ExitsWith(0));
  EXPECT_THAT(pmusim({"test", "found"}), ExitsWith(0));
}

TEST_F(Hunt, PlacesAnInjectionInTheChangedCode) {
  const json::value result =
      hunted(1, {"--cpu", "skylake-x", "--patch", kUndoFolder + "rb-head-backwards.cocci",
                 "--fail-fast", "--scenarios", "20000"});
  EXPECT_THAT(checks_failed(result), Contains("head-monotonic"));
  EXPECT_THAT(text_at(result, "/findings/0/scenario"), HasSubstr("in: perf_output_put_handle"));
}

TEST_F(Hunt, BlamesAPatchForNothingThatTheKernelDidBefore) {
  // The patch changes Intel's driver only.
  const CommandResult result = pmusim(
      {"hunt", "--cpu", "zen4", "--patch", kNoEarlyDrain, "--scenarios", "500", "--out", "a"});
  EXPECT_THAT(result, ExitsWith(0));
  EXPECT_THAT(result.output, AllOf(StartsWith("PASS hunt on zen4, seed 1: no new failure"),
                                   HasSubstr("failed on the unpatched kernel too"),
                                   HasSubstr("intel/core.c"), FitsInAMail()));
  EXPECT_THAT(files_in("a"), IsEmpty());
}

TEST_F(Hunt, TheSeedDecidesTheResultWhateverTheJobsAndShards) {
  // With this seed, each shard meets the bug.
  const auto hunt_with = [this](Words more, const char* seed = "2") {
    more.insert(more.begin(), {"--cpu", "zen4", "--scenarios", "700", "--seed", seed, "--patch",
                               kUndoFolder + "amd-v2-reserved-status.cocci"});
    return hunted(1, more);
  };
  const json::object alone = hunt_with({"--jobs", "1"});
  EXPECT_EQ(alone.at("scenarios"), 700);
  EXPECT_EQ(hunt_with({"--jobs", "3"}), alone);
  EXPECT_NE(hunt_with({}, "1").at("schedules"), alone.at("schedules"));

  for (const std::string shard : {"1", "2"}) {
    json::object part = hunt_with({"--shard", shard + "/2"});
    EXPECT_LT(part.at("scenarios").as_int64(), 700);
    part["seconds"] = 0;
    write(shard + ".json", json::serialize(part));
  }
  const json::value merged = object(1, {"merge", "1.json", "2.json"});
  for (const char* key : {"scenarios", "schedules", "coverage"}) {
    EXPECT_EQ(merged.at(key), alone.at(key)) << key;
  }
}

TEST_F(Hunt, TheUsersOwnFindingsCanBeKnown) {
  // This processor's first two fixed counters have changed places.
  write("odd.profile", "base: skylake-x\nfixed-events: [0x3c, 0xc0, 0x013c]\n");
  const Words arguments = {"--cpu", "odd.profile", "--scenarios", "8"};
  Words first = arguments;
  first.insert(first.end(), {"--out", "mine"});
  const json::value found = hunted(1, first);
  EXPECT_EQ(files_in("mine").size(), found.at("violations").as_array().size());

  Words second = arguments;
  second.insert(second.end(), {"--known", "mine"});
  EXPECT_THAT(hunted(0, second).at("findings").as_array(), Not(IsEmpty()));
}

TEST_F(Hunt, ItReplacesNoFile) {
  write("odd.profile", "base: skylake-x\nfixed-events: [0x3c, 0xc0, 0x013c]\n");
  const Words arguments = {"--cpu", "odd.profile", "--scenarios", "8", "--out", "found"};
  const std::string first = text_at(hunted(1, arguments), "/findings/0/file");
  const Words files = files_in("found");
  hunted(1, arguments);
  EXPECT_EQ(files_in("found"), files);

  write(first, "mine");
  const json::value again = hunted(1, arguments);
  EXPECT_EQ(read_file(path_of(first)), "mine");
  EXPECT_EQ(read_file(path_of(text_at(again, "/findings/0/file"))),
            text_at(again, "/findings/0/scenario"));
  EXPECT_EQ(files_in("found").size(), files.size() + 1);
}

TEST_F(Hunt, APatchThatStopsEvenAFewRunsAtWhatIsNotModelledDoesNotPass) {
  write("yield.cocci", "@@\n@@\nx86_pmu_dead_cpu(...)\n{\n+ yield();\n  ...\n}\n");
  json::object result =
      hunted(3, {"--cpu", "zen4", "--patch", "yield.cocci", "--scenarios", "300"});
  EXPECT_THAT(text_at(result, "/reason"), HasSubstr("not modelled: yield"));
  EXPECT_LT(sum_of(result.at("not_modelled")), result.at("schedules").as_int64() / 10);

  result["seconds"] = 0;
  object(3, {"merge", write("new.json", json::serialize(result))});
  // As the first release wrote it.
  result["verdict"] = "pass";
  for (const char* key : {"reason", "not_modelled", "unverified", "cut_schedules"}) {
    result.erase(key);
  }
  object(3, {"merge", write("old.json", json::serialize(result))});
  result["patches"] = json::array();
  object(0, {"merge", write("stock.json", json::serialize(result))});
  result["schedules"] = 2 * sum_of(result.at("inconclusive"));
  object(3, {"merge", write("half.json", json::serialize(result))});
}

TEST_F(Hunt, ItDoesNotPassIfTheKernelRefusesItsScenarios) {
  // The driver gives up on a processor with fewer counters than its CPUID says.
  write("broken.profile", "base: skylake-x\ncounters: 0x7_00000007\npebs-counters: 0x7\n");
  EXPECT_THAT(text_at(hunted(3, {"--cpu", "broken.profile", "--scenarios", "50"}), "/reason"),
              HasSubstr("a quarter of the scenarios"));
}

TEST_F(Hunt, ATimeLimitEndsIt) {
  const json::value result =
      hunted(0, {"--cpu", "zen4", "--patch", kNoEarlyDrain, "--time", "300ms", "--jobs", "1"});
  EXPECT_EQ(result.at("interrupted"), false);
}

TEST_F(Hunt, AnInterruptionGivesAResultButNoPass) {
  // The first line of progress shows that the search has begun.
  const CommandResult result =
      run_command(scripted(R"(mkfifo progress; "$@" 2>progress & pid=$!
                  { grep -q scenarios; kill -TERM $pid; cat >/dev/null; } <progress; wait $pid)",
                           {"hunt", "--cpu", "zen4", "--patch", kNoEarlyDrain, "--time", "1h",
                            "--jobs", "1", "--json"}));
  ASSERT_THAT(result, ExitsWith(3));
  const json::value outcome = json::parse(result.output);
  EXPECT_EQ(outcome.at("interrupted"), true);
  EXPECT_EQ(text_at(outcome, "/verdict"), "inconclusive");
}

TEST_F(Hunt, BadOptionsAreRefusedBeforeItStarts) {
  write("file", "");
  const std::vector<std::pair<Words, std::string>> cases = {
      {{}, "hunt needs --cpu"},
      {{"--cpu", "lunarlak"}, "did you mean 'lunarlake'"},
      {{"--cpu", "zen4", "--scenarios", "0"}, "--scenarios takes a number from 1"},
      {{"--cpu", "zen4", "--shard", "3/2"}, "--shard"},
      {{"--cpu", "zen4", "--out", "file/below"}, "cannot write into this folder"},
      {{"--cpu", "zen4", "--known", "missing"}, "missing"},
      {{"--cpu", "zen4", "--known", ".", "--patch", kNoEarlyDrain}, "not by --known"}};
  for (auto [arguments, message] : cases) {
    arguments.insert(arguments.begin(), "hunt");
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

// This holds the generator to valid scenarios, and the model and the checks to ordinary use.
class StockHunt : public Hunt, public testing::WithParamInterface<const char*> {};

TEST_P(StockHunt, NearlyAllScenariosAreValidAndPassAndTheRestReplay) {
  constexpr std::int64_t kScenarios = 100;
  const CommandResult run = pmusim({"hunt", "--cpu", GetParam(), "--scenarios",
                                    std::to_string(kScenarios), "--out", "new", "--json"});
  const json::value result = json::parse(run.output);
  EXPECT_FALSE(result.as_object().contains("reason")) << run.output;
  std::int64_t failures = number_at(result, "/look_alikes");
  for (const json::value& finding : result.at("findings").as_array()) {
    failures += number_at(finding, "/times");
  }
  EXPECT_LT(failures, kScenarios / 5);
  EXPECT_EQ(failures, sum_of(result.at_pointer("/attributed/causes")) +
                          number_at(result, "/attributed/all_fixes") +
                          number_at(result, "/attributed/unexplained") +
                          number_at(result, "/attributed/not_tried"));
  EXPECT_LT(sum_of(result.at("refused")), kScenarios / 8);
  EXPECT_LT(sum_of(result.at("inconclusive")), number_at(result, "/schedules") / 4);

  const Words files = files_in("new");
  EXPECT_THAT(run, ExitsWith(files.empty() ? 0 : 1));
  EXPECT_EQ(files.size(), result.at("violations").as_array().size());
  if (!files.empty()) {
    EXPECT_THAT(pmusim({"test", "new"}), ExitsWith(0));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, StockHunt,
                         testing::Values("haswell", "skylake-x", "icelake-x", "sapphirerapids",
                                         "alderlake", "lunarlake", "pantherlake", "zen2", "zen3",
                                         "zen4", "zen5"));

}  // namespace
}  // namespace pmusim
