// What the machine lacks is inconclusive, and the machine's own limits are never the driver's
// fault.
#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

class Unmodelled : public ProgramTest {
 protected:
  // B is an ordinary event beside the one under test.
  json::value run(int status, std::string_view cpu, std::string_view event,
                  std::string_view steps = "{count: {B: 2500}}, {read: A}") const {
    return object(status, {"run", write("s.yaml", fmt::format("cpu: {}\nevents: {{A: {}, B: "
                                                              "'branches:u'}}\nsteps: [{}]\n",
                                                              cpu, event, steps))});
  }
};

struct Case {
  std::string_view cpu;
  std::string_view event;
  std::string_view named;
};

TEST_F(Unmodelled, IsInconclusiveAndNamed) {
  const Case cases[] = {
      {"skylake-x", "'branches/period=1,inherit/u'", "BTS"},
      {"skylake-x", "'intel_pt//u'", "Intel PT"},
      {"icelake-x", "'uncore_imc_0/cas_count_read/'", "uncore"},
      {"icelake-x", "unc_m_cas_count.rd", "uncore"},
      {"skylake-x", "'uncore_m3upi_0/event=1/'", "uncore"},
      {"skylake-x", "'uncore_cha_0/event=0x35,filter_opc0=0x202/'", "filters"},
      {"skylake-x", "'cpu/event=0xc4,in_tx/u'", "in_tx"},
      {"zen4", "'sched:sched_switch'", "tracepoints"},
      {"zen4", "{event: cs, attr: {type: 2}}", "tracepoints"},
      {"zen4", "{event: dummy, attr: {namespaces: 1}}", "`namespaces`"},
      {"zen4", "'branches/period=1000,overwrite/u'", "backward"},
      {"zen4", "{event: 'branches:u', period: 1000, sample: [code_page_size]}", "page tables"},
      {"zen4", "{event: 'branches:u', period: 1000, sample: [aux]}", "AUX"},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.event);
    EXPECT_THAT(text_at(run(3, each.cpu, each.event), "/reason"),
                AllOf(StartsWith("not modelled: "), HasSubstr(std::string(each.named))));
  }
}

TEST_F(Unmodelled, ARefusalOfRealHardwareStays) {
  for (const Case& each : {Case{"zen4", "'cycles/period=1000/ppp'", "EOPNOTSUPP"},
                           {"zen2", "'cycles/period=1000,branch_type=any/'", "EOPNOTSUPP"},
                           {"skylake-x", "'branches/period=1/k'", "EOPNOTSUPP"},
                           {"skylake-x", "'cycles/inherit/pp'", "EINVAL"}}) {
    EXPECT_THAT(text_at(violation_of(run(1, each.cpu, each.event), "expect"), "/message"),
                HasSubstr(std::string(each.named)));
  }
  EXPECT_THAT(pmusim({"run", write("s.yaml", "cpu: haswell\nevents: ibs_op//\nsteps: []")}),
              ExitsWith(2));
}

TEST_F(Unmodelled, AViolationStillFails) {
  EXPECT_THAT(checks_failed(run(1, "zen4", "'cycles/inherit/'", "{expect: {B.truth: 1}}")),
              ElementsAre("expect"));
  // The run goes on without an event that cannot be opened.
  EXPECT_THAT(checks_failed(run(1, "zen4", "'sched:sched_switch'",
                                "{wrmsr: {PERF_CTL0: 0}}, {count: {B: 10}}")),
              Contains("no-stuck"));
}

TEST_F(Unmodelled, NothingIsExpectedOfARunThatLacksAnEvent) {
  run(3, "skylake-x", "'cpu/event=0xc4,period=1/u'",
      "{overflow: A}, {rdpmc: A}, {expect: {A.samples: 1, nmis: 1}}");
}

TEST_F(Unmodelled, AnEventThatIsNeverOpenedDoesNotCount) {
  run(0, "zen4", "{event: 'sched:sched_switch', start: closed}", "{count: {B: 10}}");
}

std::string with_largest_rings(unsigned rings) {
  std::string text =
      "cpu: zen4\nsteps: [{count: {E0: 2500}}, {expect: {E0.samples: 2}}]\nevents:\n";
  for (unsigned ring = 0; ring < rings; ++ring) {
    text += fmt::format("  E{}: {{event: 'branches:u', period: 1000, pages: 32768}}\n", ring);
  }
  return text;
}

using Memory = ProgramTest;

TEST_F(Memory, RingsWorkUpToTheirLimitAndAreRefusedPastIt) {
  EXPECT_THAT(pmusim({"run", write("at.yaml", with_largest_rings(4))}), ExitsWith(0));
  const CommandResult past = pmusim({"run", write("past.yaml", with_largest_rings(5))});
  EXPECT_THAT(past, ExitsWith(2));
  EXPECT_THAT(past.errors,
              AllOf(HasSubstr("past.yaml:8:"), HasSubstr("131072 pages in all rings")));
}

}  // namespace
}  // namespace pmusim
