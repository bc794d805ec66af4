#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

// Keeps no real count: each read returns the next of two numbers that the scenario gives it.
constexpr std::string_view kScriptedDriver = R"(#include <pmusim.h>
PMUSIM_OPTIONS({"first", "0", ""}, {"second", "0", ""});
PMUSIM_FILES(PMUSIM_PMU("intel_cqm"), {"intel_cqm/events/total_bytes", "config=2"});
long driver_enable(struct pmusim_event* event) { wrmsr(0xc8f, 1); return 0; }
void driver_disable(struct pmusim_event* event) { event->count = 1024; }
uint64_t driver_read(struct pmusim_event* event) {
  static int reads;
  return pmusim_option(reads++ == 0 ? "first" : "second");
}
)";

class Rdt : public ProgramTest {
 protected:
  // 1100 bytes are one unit and a part of the next.
  Words checks_failed_by_reads(int first, int second) const {
    write("scripted.c", kScriptedDriver);
    const std::string scenario =
        write("reads.yaml",
              fmt::format(
                  "cpu: icelake-x\ndriver: scripted.c\noptions: {{first: {}, second: {}}}\n"
                  "hardware: {{mbm-bytes-per-unit: 1024}}\nevents: {{E: intel_cqm/total_bytes/}}\n"
                  "steps: [count: {{E: 1100}}, read: E, read: E]\n",
                  first, second));
    return checks_failed(json::parse(pmusim({"run", scenario, "--json"}).output));
  }

  CommandResult run_with_event(std::string_view event) const {
    return pmusim({"run", write("event.yaml", fmt::format("cpu: icelake-x\ndriver: cqm\nevents: "
                                                          "{{E: {}}}\nsteps: [read: E]\n",
                                                          event))});
  }
};

TEST_F(Rdt, AReadMayLackOnlyThePartOfAUnit) {
  EXPECT_THAT(checks_failed_by_reads(1024, 1100), IsEmpty());
  EXPECT_THAT(checks_failed_by_reads(1023, 1024), ElementsAre("exact"));
  EXPECT_THAT(checks_failed_by_reads(1024, 1101), ElementsAre("exact"));
}

TEST_F(Rdt, ReadsMayNotFallEvenWithinTheAllowance) {
  EXPECT_THAT(checks_failed_by_reads(1100, 1024), ElementsAre("monotonic"));
}

// `fails` lets any other check fail too, so `pmusim test` alone would not hold their values.
TEST_F(Rdt, FailingCasesReadWhatTheyExpect) {
  for (const std::string name : {"five-steps", "exchange-inside-read", "resctrl-wrap"}) {
    const std::vector<json::value> outcomes =
        objects(0, {"test", PMUSIM_SOURCE_DIR "/scenarios/rdt/" + name + ".yaml"});
    EXPECT_GT(outcomes.size(), 1);
    for (const json::value& outcome : outcomes) {
      EXPECT_THAT(checks_failed(outcome), Not(Contains("expect"))) << json::serialize(outcome);
    }
  }
}

TEST_F(Rdt, RefusesWhatTheHardwareCannotDo) {
  const std::pair<const char*, const char*> refusals[] = {
      {"intel_cqm/total_byte/", "total_bytes"},
      {"{event: intel_cqm/total_bytes/, period: 100}", "cannot sample"},
      {"{event: intel_cqm/total_bytes/, task: main, cpu: 0}", "not both"}};
  for (const auto& [event, cause] : refusals) {
    const CommandResult result = run_with_event(event);
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(unwrapped(result.errors), HasSubstr(cause));
  }
}

TEST_F(Rdt, ReportsSayThatCqmIsNotLinux) {
  EXPECT_THAT(unwrapped(run_with_event("intel_cqm/total_bytes/").output),
              HasSubstr("not Linux's source"));
}

}  // namespace
}  // namespace pmusim
