// --vcd and --perfetto.
#include <map>
#include <sstream>

#include "harness/cli/tests/export_test.h"

namespace pmusim {
namespace {

class Waves : public ExportTest {
 protected:
  struct Signal {
    std::vector<std::uint64_t> cycles;
    std::vector<std::uint64_t> values;
  };

  // What GTKWave makes of the file: by path, the changes of each signal.
  std::map<std::string, Signal> read_back(const std::string& file) const {
    output_of({"vcd2fst", file, "waves.fst"});
    std::istringstream words(output_of({"fst2vcd", "waves.fst"}));
    std::map<std::string, std::string> paths;
    Words scopes;
    for (std::string word, skipped, code; words >> word && word != "$enddefinitions";) {
      if (word == "$scope") {
        words >> skipped >> scopes.emplace_back();
      } else if (word == "$upscope") {
        scopes.pop_back();
      } else if (word == "$var" && words >> skipped >> skipped >> code >> word) {
        paths[code] = fmt::format("{}.{}", fmt::join(scopes, "."), word);
      }
    }
    std::map<std::string, Signal> signals;
    std::uint64_t cycle = 0;
    for (std::string word; words >> word;) {
      std::string code = word.substr(1);
      if (word[0] == '#') {
        cycle = std::stoull(code);
      } else if (word[0] != '$') {
        const std::string bits = word[0] == 'b' ? code : word.substr(0, 1);
        if (word[0] == 'b') {
          words >> code;
        }
        signals[paths.at(code)].cycles.push_back(cycle);
        signals[paths.at(code)].values.push_back(std::stoull(bits, nullptr, 2));
      }
    }
    return signals;
  }

  std::vector<json::value> trace_events(const std::string& file, std::string_view phase,
                                        std::string_view name) const {
    std::vector<json::value> found;
    const json::value trace = json::parse(read_file(path_of(file)));
    for (const json::value& event : trace.at("traceEvents").as_array()) {
      if (text_at(event, "/ph") == phase && text_at(event, "/name").starts_with(name)) {
        found.push_back(event);
      }
    }
    return found;
  }
};

TEST_F(Waves, GtkwaveReadsTheRace) {
  export_race("--vcd", "race.vcd");
  std::map<std::string, Signal> signals = read_back("race.vcd");
  EXPECT_THAT(signals["pmusim.events.A.count"].values, ElementsAre(0, 4, 5, 7, kCounterRange + 5));
  EXPECT_THAT(signals["pmusim.events.A.truth"].values, ElementsAre(0, 1, 3, 4, 5));
  EXPECT_THAT(signals["pmusim.cpu0.pmi"].values, ElementsAre(0, 1, 0, 1, 0));
  EXPECT_THAT(signals["pmusim.cpu0.nmi"].values, ElementsAre(0, 1, 0, 1, 0));
  EXPECT_THAT(signals["pmusim.cpu0.global_status"].values,
              Contains(testing::Ge(std::uint64_t{1} << 62)));
  EXPECT_THAT(signals["pmusim.cpu0.PMC2"].values,
              IsSupersetOf({kCounterRange - 4, kCounterRange - 3, kCounterRange - 1}));

  const Signal& fill = signals["pmusim.cpu0.pebs_records"];
  const json::value outcome = object(1, {"run", kAbcRace, "--patch", kNoEarlyDrain});
  EXPECT_EQ(std::ranges::max(fill.values),
            number_at(outcome, "/events/B/samples") + number_at(outcome, "/events/C/samples"));
  EXPECT_EQ(fill.values.back(), 0);
  EXPECT_GT(fill.cycles.back(), signals["pmusim.cpu0.nmi"].cycles.at(3)) << "the second NMI drains";
  EXPECT_EQ(signals["pmusim.events.A.count"].cycles.at(3),
            number_at(violation_of(outcome, "monotonic"), "/cycle"));
}

TEST_F(Waves, EachCpuHasItsOwnSignalsAndAPmiLastsItsSkid) {
  write("amd.yaml", R"(cpu: zen4
cpus: 2
hardware: {pmi-skid: 40}
events: {A: {event: 'branches:u', period: 1000, cpu: 1}, L: 'amd_l3/event=0x04,umask=0xff/'}
steps: [{overflow: A}, {expect: {A.samples: 1}}, {count: {L: 9}}]
)");
  ASSERT_THAT(pmusim({"run", "amd.yaml", "--vcd", "amd.vcd"}), ExitsWith(0));
  std::map<std::string, Signal> signals = read_back("amd.vcd");
  const Signal& pmi = signals["pmusim.cpu1.pmi"];
  ASSERT_THAT(pmi.values, ElementsAre(0, 1, 0));
  EXPECT_EQ(pmi.cycles[2] - pmi.cycles[1], 40);
  EXPECT_THAT(signals["pmusim.cpu1.global_status"].values, ElementsAre(0, 1, 0));
  EXPECT_THAT(signals["pmusim.cpu0.nmi"].values, ElementsAre(0));
  EXPECT_EQ(signals.at("pmusim.L3_0_PMC0").values.back(), 9);
}

TEST_F(Waves, ArchitecturalPebsShowsItsBuffer) {
  write("arch.yaml", R"(cpu: pantherlake
events: {A: {event: 'cpu/event=0xd0,umask=0x81/upp', period: 100}}
steps: [{assist: A}, {assist: A}]
)");
  pmusim({"run", "arch.yaml", "--vcd", "arch.vcd"});
  EXPECT_THAT(read_back("arch.vcd")["pmusim.cpu0.pebs_records"].values, ElementsAre(0, 1, 2, 0));
}

TEST_F(Waves, PerfettoGetsSpansInstantsAndCounters) {
  export_race("--perfetto", "race.json");
  const std::vector<json::value> nmis = trace_events("race.json", "X", "NMI");
  ASSERT_EQ(nmis.size(), 2);
  const double begin = nmis[1].at("ts").as_double();
  const double length = nmis[1].at("dur").as_double();
  EXPECT_NEAR(length, number_at(nmis[1], "/args/cycles") / 3000.0, 0.002) << "at 3 GHz";

  const json::value violation = trace_events("race.json", "i", "monotonic: A").at(0);
  EXPECT_THAT(violation.at("ts").as_double(),
              AllOf(testing::Gt(begin), testing::Lt(begin + length)));
  EXPECT_EQ(violation.at("tid"), nmis[1].at("tid"));
  EXPECT_THAT(text_at(violation, "/args/where"), HasSubstr("intel/ds.c:"));
  EXPECT_EQ(trace_events("race.json", "X", "assist: B").size(), 2);
  EXPECT_EQ(number_at(trace_events("race.json", "C", "A count").back(), "/args/value"),
            kCounterRange + 5);
  EXPECT_EQ(number_at(trace_events("race.json", "C", "A truth").back(), "/args/value"), 5);
  EXPECT_THAT(trace_events("race.json", "C", "DS buffer"), Not(IsEmpty()));
}

TEST_F(Waves, NamesStayText) {
  write(kHostileFile, hostile_scenario());
  ASSERT_THAT(pmusim({"run", kHostileFile, "--vcd", "a.vcd", "--perfetto", "a.json"}),
              ExitsWith(0));
  EXPECT_THAT(read_back("a.vcd")["pmusim.events.%3C%2Fscript%3E%3Cb%20id%3Dx%3E%26amp%3B%20%24end"
                                 "%20%23SKIP%20%5D%5D%3E%20é.count"]
                  .values,
              ElementsAre(0, 1000));
  EXPECT_THAT(read_file(path_of("a.vcd")), HasSubstr("\\xff%24end.yaml $end\n"));
  EXPECT_THAT(trace_events("a.json", "C", kHostileName + " count"), Not(IsEmpty()));
}

}  // namespace
}  // namespace pmusim
