#include "harness/cli/tests/export_test.h"

namespace pmusim {
namespace {

class PerfData : public ExportTest {
 protected:
  void record(const std::string& scenario) const {
    ASSERT_THAT(pmusim({"run", write("a.yaml", scenario), "--perf-data", "perf.data"}),
                ExitsWith(0));
  }

  Words script(Words options) const {
    options.insert(options.begin(), {"perf", "script", "-i", "perf.data"});
    Words lines = lines_in(output_of(options));
    for (std::string& line : lines) {
      line = trimmed(unwrapped(line));
    }
    return lines;
  }
};

TEST_F(PerfData, PerfScriptShowsEverySampleOfTheRace) {
  export_race("--perf-data", "perf.data");
  const Words lines = script({"-F", "event,period"});
  EXPECT_EQ(std::ranges::count(lines, "100 C:"),
            number_at(object(1, {"run", kAbcRace, "--patch", kNoEarlyDrain}), "/events/C/samples"));
  Words of_a = lines;
  std::erase_if(of_a, [](const std::string& line) { return !line.ends_with(" A:"); });
  EXPECT_THAT(of_a, ElementsAre("4 A:", "5 A:", "2 A:")) << "its own, then B's reads of 5 and 7";
}

TEST_F(PerfData, TasksCpusAndIdsAreThoseOfTheRun) {
  record(R"(cpu: zen4
cpus: 2
tasks: [first, second]
events:
  one: {event: 'branches:u', period: 1000, sample: [ip, tid, time, cpu, id, period]}
  two: {event: 'instructions:u', period: 500, cpu: 1, sample: [identifier, tid, cpu, period]}
  three: {event: 'branch-misses:u', period: 70, sample: [tid, cpu, period, callchain],
          attr: {sample_id_all: 1}}
steps: [{overflow: one}, {switch: second, cpu: 0}, {overflow: two}, {overflow: three}, {overflow: one}]
)");
  EXPECT_THAT(
      script({"-F", "comm,tid,cpu,period,event"}),
      testing::UnorderedElementsAre("first 1000 [000] 1000 one:", "cpu1 1003 [001] 500 two:",
                                    "second 1001 [000] 70 three:", "second 1001 [000] 1000 one:"));
}

TEST_F(PerfData, ALoneEventsRecordsAreCopiedByteForByte) {
  record(hostile_scenario());
  EXPECT_THAT(script({"-F", "comm,event"}), ElementsAre("<t> &é " + kHostileName + ":"));
  const std::string file = read_file(path_of("perf.data"));
  const std::string sample = file.substr(file.size() - 24);
  EXPECT_EQ(sample.substr(0, 8), std::string("\x09\0\0\0\x02\0\x18\0", 8)) << "user mode, 24 bytes";
  EXPECT_EQ(sample.substr(16), std::string("\xe8\x03\0\0\xe8\x03\0\0", 8)) << "pid and tid 1000";
}

TEST_F(PerfData, LossesAndWrappedRecordsComeThroughWithOrWithoutTrailers) {
  for (const int both : {0, 1}) {
    record(fmt::format(R"(cpu: skylake-x
sysctl: {{perf_event_max_sample_rate: 100_000_000}}
events:
  A: {{event: 'branches:u', period: 1000, sample: [ip, tid], pages: 1, drain: manual,
      attr: {{sample_id_all: 1}}}}
  B: {{event: 'instructions:u', period: 10, sample: [ip, tid, cpu], attr: {{sample_id_all: {}}}}}
steps: [{{count: {{A: 200_000}}}}, {{drain: A}}, {{count: {{A: 5000}}}}, {{overflow: B}}]
)",
                       both));
    const json::value outcome = object(0, {"run", "a.yaml"});
    const Words lines = script({"-F", "event", "--show-lost-events"});
    EXPECT_EQ(std::ranges::count(lines, "A:"), number_at(outcome, "/events/A/samples"));
    EXPECT_THAT(lines, Contains(HasSubstr(fmt::format("PERF_RECORD_LOST lost {}",
                                                      number_at(outcome, "/events/A/lost")))));
    EXPECT_EQ(lines.back(), "B:");
  }
}

TEST_F(PerfData, RecordsPastTheLimitAreCounted) {
  write("long.yaml", R"(cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 100_000_000}
events: {A: {event: 'cpu/event=0xd0,umask=0x81/upp', period: 100}}
steps: [{count: {A: 101_000_707}}]
)");
  const CommandResult result = pmusim({"run", "long.yaml", "--perf-data", "perf.data"});
  EXPECT_THAT(result.output, HasSubstr(" 1000007 samples"));
  EXPECT_EQ(result.errors,
            "pmusim: perf.data: the 7 records after the first 1000000 are left out\n");
}

TEST_F(PerfData, AScenarioWithoutRingsIsRefusedOrInAFolderPassedOver) {
  write("counting.yaml", "cpu: zen4\nevents: {A: 'branches:u'}\nsteps: [{count: {A: 1}}]\n");
  write("plain.yaml", sampling_scenario("  - overflow: A\n") + "driver: hwpmc\n");
  for (const auto& [file, cause] :
       {std::pair("counting.yaml", "needs a sampling event"), {"plain.yaml", "ring buffers"}}) {
    const CommandResult refused = pmusim({"run", file, "--perf-data", "perf.data"});
    EXPECT_THAT(refused, ExitsWith(2));
    EXPECT_THAT(refused.errors, HasSubstr(cause));
    EXPECT_THAT(refused.output, IsEmpty());
  }
  const CommandResult passed_over = pmusim({"run", "counting.yaml", "--perf-data", "out/"});
  EXPECT_THAT(passed_over, ExitsWith(0));
  EXPECT_THAT(passed_over.errors, HasSubstr("out/counting.data: not written"));
  EXPECT_TRUE(fs::is_empty(path_of("out")));
}

}  // namespace
}  // namespace pmusim
