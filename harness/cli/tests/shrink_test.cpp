#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

constexpr const char* kPaddedAbcRace = R"(
cpu: lunarlake
cpus: 3
tasks: [main, other]
hardware: {cond-changed: set}
sysctl: {perf_event_max_sample_rate: 50000}
events:
  J: {event: "instructions:u", cpu: 1, period: 70001, sample: [ip, time, callchain]}
  B: {event: "cpu/event=0xd0,umask=0x81/upp", period: 100, sample: [ip, tid, read]}
  A: {event: "branches:u", period: 4, group: B}
  C: {event: "cpu/event=0xd0,umask=0x82/upp", period: 100}
  K: {event: page-faults, task: other}
steps:
  - parallel: {1: [{count: {J: 123456}}, {read: J}], 2: [{switch: other}, {count: {K: 3}}]}
  - fill-pebs: {with: C, room: 3}
  - count: {A: 1}
  - repeat: {times: 5, steps: [{read: K}, {tick: 1, cpu: 2}]}
  - assist: B
  - count: {A: 2, C: 1}
  - {read: J, during: [{at: anywhere, do: [{nmi: other, cpu: 1}]}]}
  - assist: B
  - overflow: A
  - expect: {A: 4}
  - reset: K
  - count: {A: 1}
  - assist: C
  - disable: B
  - expect: {A: 5}
explore: {schedules: 20}
cases: [{cpus: 4}]
)";

class ShrunkFile : public ProgramTest {
 protected:
  void SetUp() override {
    write("in put/padded.yaml", kPaddedAbcRace);
    write("in put/no drain.cocci", read_file(kNoEarlyDrain));
    fs::create_directory(path_of("out"));
  }

  std::string explored(const std::string& out) const {
    EXPECT_THAT(
        pmusim({"explore", "in put/padded.yaml", "--patch", "in put/no drain.cocci", "--out", out}),
        ExitsWith(1));
    return read_file(path_of(out));
  }
};

TEST_F(ShrunkFile, ThePaddedAbcRaceComesToAFewStepsEveryTime) {
  const std::string text = explored("out/small.yaml");
  const auto steps = std::ranges::count_if(
      lines_in(text), [](const std::string& line) { return line.starts_with("  - "); });
  EXPECT_THAT(steps, AllOf(testing::Ge(2), testing::Le(8))) << text;
  for (const char* junk : {"J", "K", "cpus", "tasks", "sysctl", "hardware:", "during", "repeat",
                           "parallel", "cases"}) {
    EXPECT_THAT(text, Not(HasSubstr(junk)));
  }
  EXPECT_THAT(text, AllOf(StartsWith("# Fails `monotonic`"), HasSubstr("fails: monotonic\n")));
  EXPECT_EQ(explored("out/again.yaml"), text);
}

TEST_F(ShrunkFile, ItFailsWithItsPatchHoweverThatIsGivenAndPassesWithout) {
  explored("out/small.yaml");
  EXPECT_THAT(checks_failed(object(1, {"run", "out/small.yaml"})), Contains("monotonic"));
  EXPECT_THAT(checks_failed(object(1, {"run", "out/small.yaml", "--patch", kNoEarlyDrain})),
              Contains("monotonic"));
  EXPECT_THAT(pmusim({"test", "out"}), ExitsWith(0));
  EXPECT_THAT(pmusim({"run", "out/small.yaml", "--no-patch"}), ExitsWith(0));
}

}  // namespace
}  // namespace pmusim
