#include <gtest/gtest.h>

#include <cstring>

#include "harness/scenario/generic_events.h"
#include "harness/scenario/scenario.h"
#include "harness/support/tests/refusal.h"

namespace pmusim {
namespace {

// The text is the whole of line 2.
std::vector<Event> events_of(const std::string& text) {
  return parse_scenario("{cpu: zen4, cpus: 2, tasks: [a, b], steps: [], events:\n" + text + "}",
                        "s")
      .scenario.events;
}

// The spelling starts in column 6.
Event event_of(const std::string& spelling) {
  return events_of("{A: \"" + spelling + "\"}").at(0);
}

perf_event_attr attr_of(const std::string& spelling) {
  return event_of(spelling).attributes.attr;
}

std::string exclusions_of(const perf_event_attr& attr) {
  return std::string(attr.exclude_user, 'u') + std::string(attr.exclude_kernel, 'k') +
         std::string(attr.exclude_hv, 'h') + std::string(attr.exclude_guest, 'G') +
         std::string(attr.exclude_host, 'H') + std::string(attr.exclude_idle, 'I');
}

TEST(EventSyntax, KnowsGenericAndRawNames) {
  const std::vector<std::tuple<std::string, std::uint32_t, std::uint64_t>> names{
      {"CPU-Cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
      {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
      {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
      {"idle-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
      {"ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES},
      {"cs", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES},
      {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
      {"cgroup-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES},
      {"L1-dcache-load-misses", PERF_TYPE_HW_CACHE, 0x10000},
      {"llc-miss-stores", PERF_TYPE_HW_CACHE, 0x10102},
      {"dTLB-speculative-read", PERF_TYPE_HW_CACHE, 0x203},
      {"branch-load-misses", PERF_TYPE_HW_CACHE, 0x10005},
      {"node", PERF_TYPE_HW_CACHE, 6},
      {"r81D0", PERF_TYPE_RAW, 0x81d0},
      {"r0x1a8", PERF_TYPE_RAW, 0x1a8}};
  for (const auto& [name, type, config] : names) {
    const Event event = event_of(name);
    EXPECT_EQ(event.attributes.attr.type, type) << name;
    EXPECT_EQ(event.attributes.attr.config, config) << name;
    EXPECT_TRUE(event.terms.empty() && event.pmu.text.empty()) << name;
  }
  for (const std::string& name : generic_event_names()) {
    EXPECT_TRUE(find_generic_event(name)) << name;
  }
}

TEST(EventSyntax, LeavesVendorNamesToThePmu) {
  for (const char* name : {"ex_ret_instr", "INST_RETIRED.ANY", "cycles-t", "l2_request_g1.all"}) {
    const Event event = event_of(name + std::string(":u"));
    EXPECT_TRUE(event.named_only);
    EXPECT_EQ(event.terms.at(0).name.text, name);
  }
  const Event event = event_of("inst_retired.any/cmask=1,period=9/");
  EXPECT_TRUE(event.named_only && event.is_sampling());
  EXPECT_EQ(event.terms.at(1).name.text, "cmask");
}

TEST(EventSyntax, ConsumesPerfsOwnTermsAndKeepsTheRest) {
  const Event event =
      event_of("cpu/umask=0x81, edge,r1a8,config1=3,period=100,name=x,time,cpu=1/upp");
  const perf_event_attr& attr = event.attributes.attr;
  EXPECT_EQ(event.name, "A");
  EXPECT_EQ(event.pmu.text, "cpu");
  ASSERT_EQ(event.terms.size(), 2U);
  EXPECT_EQ(event.terms[0].value, 0x81U);
  EXPECT_EQ(event.terms[1].value, std::nullopt);
  EXPECT_EQ(to_string(event.terms[1].name.place), "s:2:22");
  EXPECT_EQ(attr.config, 0x1a8U);
  EXPECT_EQ(attr.config1, 3U);
  EXPECT_EQ(attr.sample_period, 100U);
  EXPECT_EQ(attr.sample_type, PERF_SAMPLE_IP | PERF_SAMPLE_TIME);
  EXPECT_EQ(attr.precise_ip, 2U);
  EXPECT_EQ(event.cpu, 1U);
  EXPECT_EQ(event_of("ibs_op//").pmu.text, "ibs_op");
  EXPECT_EQ(attr_of("cycles/freq=99/").freq, 1U);
  EXPECT_EQ(attr_of("cycles/overwrite/").write_backward, 1U);
  EXPECT_EQ(attr_of("cycles/call-graph=fp/").sample_type, PERF_SAMPLE_CALLCHAIN);
  EXPECT_EQ(attr_of("cpu-clock/period=1ms/").sample_period, 1'000'000U);
}

TEST(EventSyntax, AppliesModifiers) {
  const std::vector<std::pair<std::string, std::string>> exclusions{
      {"", ""},    {":u", "kh"}, {":k", "uh"}, {":uk", "h"}, {":G", "H"},
      {":H", "G"}, {":GH", ""},  {":I", "I"},  {":ppp", ""}, {"//:u", "kh"}};
  for (const auto& [modifiers, excluded] : exclusions) {
    EXPECT_EQ(exclusions_of(attr_of("cycles" + modifiers)), excluded) << modifiers;
  }
  const Event event = event_of("cycles:PWDeS");
  EXPECT_TRUE(event.most_precise && event.weak_group);
  EXPECT_TRUE(event.attributes.attr.pinned && event.attributes.attr.exclusive);
  EXPECT_EQ(event.attributes.attr.sample_type, PERF_SAMPLE_READ);
}

TEST(EventSyntax, ReadsAListWithGroups) {
  const auto events =
      events_of(R"("cs, {cycles/period=9,name='a,b'/k,branches/period=5/}:SuD,r1:p")");
  ASSERT_EQ(events.size(), 4U);
  EXPECT_EQ(events[1].name, "a,b");
  EXPECT_EQ(events[2].name, "branches/period=5/");
  EXPECT_EQ(events[3].name, "r1:p");
  EXPECT_EQ(events[2].leader, 1);
  EXPECT_EQ(events[3].leader, std::nullopt);
  const perf_event_attr& leader = events[1].attributes.attr;
  const perf_event_attr& member = events[2].attributes.attr;
  EXPECT_EQ(leader.sample_type, PERF_SAMPLE_IP | PERF_SAMPLE_READ);
  EXPECT_EQ(member.sample_type, leader.sample_type);
  EXPECT_EQ(member.sample_period, 5U);
  EXPECT_EQ(leader.read_format, events[0].attributes.attr.read_format | PERF_FORMAT_GROUP);
  EXPECT_EQ(events[0].attributes.attr.read_format,
            PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID);
  EXPECT_TRUE(leader.pinned && !member.pinned);
  EXPECT_EQ(exclusions_of(leader), "h");
  EXPECT_EQ(exclusions_of(member), "kh");
  EXPECT_TRUE(events_of(R"("{cycles,branches/period=5/}")")[1].is_sampling());
}

TEST(EventSyntax, TakesTheModifiersThatSteerOnlyTheTool) {
  const perf_event_attr plain = attr_of("cycles:u");
  const perf_event_attr steered = attr_of("cycles:ubRX");
  EXPECT_EQ(std::memcmp(static_cast<const void*>(&plain), static_cast<const void*>(&steered),
                        sizeof(plain)),
            0);
}

// Each event's name, after a "+" if it is a member.
std::string grouping_of(const std::string& list) {
  std::string text;
  for (const Event& event : events_of('"' + list + '"')) {
    text += (event.leader ? "+" : text.empty() ? "" : " ") + event.name;
  }
  return text;
}

TEST(EventSyntax, RegroupsTopdownEventsAsPerfDoes) {
  const std::vector<std::pair<std::string, std::string>> groupings{
      {"mine{cycles,cs},other {faults}:u", "cycles+cs faults"},
      {"{topdown-retiring,slots}", "slots+topdown-retiring"},
      {"{cycles,slots}", "slots+cycles"},
      {"{cycles,slots:X}", "cycles+slots:X"},
      {"topdown-retiring", "slots+topdown-retiring"},
      {"topdown-retiring:X", "topdown-retiring:X"},
      {"cs,topdown-fe-bound,cycles,slots,r8000", "cs slots+topdown-fe-bound+r8000 cycles"},
      {"{cycles,topdown-retiring},slots", "slots+cycles+topdown-retiring"},
      {"{cycles,slots},{topdown-retiring}", "slots+cycles+topdown-retiring"},
      {"topdown-retiring/name=m/,slots/name=s/", "s+m"},
      {"cpu/event=0,umask=0x81,name=m/", "slots+m"},
      {"{slots,r8000},{r400,r8100}", "slots+r8000 r400+r8100"},
      {"cpu_atom/topdown-retiring/", "cpu_atom/topdown-retiring/"}};
  for (const auto& [list, grouping] : groupings) {
    EXPECT_EQ(grouping_of(list), grouping) << list;
  }
  const auto events = events_of(R"("{topdown-retiring}:uD")");
  EXPECT_EQ(exclusions_of(events[0].attributes.attr), "kh");
  EXPECT_TRUE(events[0].attributes.attr.pinned && !events[1].attributes.attr.pinned);
}

TEST(EventSyntax, PointsAtTheFault) {
  expect_refusals(event_of, {
                                {"", 2, 6, "expected an event"},
                                {"cycles:ux", 2, 14, "unknown modifier"},
                                {"cycles:uu", 2, 14, "'u' is repeated"},
                                {"cycles:pppp", 2, 13, "too many 'p'"},
                                {"cycles:", 2, 13, "expected modifiers"},
                                {"cycles,cs", 2, 12, "expected the end of the event"},
                                {"{cycles}", 2, 6, "only one event"},
                                {"cpu/event=1,umask=zz/", 2, 24, "'zz' is not a number"},
                                {"cpu/event=1,,edge/", 2, 18, "expected a term"},
                                {"cpu/event=/", 2, 16, "expected a value"},
                                {"cpu/event=1", 2, 6, "no closing '/'"},
                                {"cpu/a b/", 2, 12, "expected a comma or '/'"},
                                {"cpu/period/", 2, 10, "needs a value"},
                                {"cpu/period=1,freq=2/", 2, 19, "period or freq already"},
                                {"cpu/name='x/", 2, 16, "never closed"},
                                {"cpu/percore/", 2, 10, "not supported"},
                                {"cycles/perod=1/", 2, 13, "did you mean 'period'?"},
                                {"cycles/cpu=2/", 2, 6, "no CPU 2"},
                                {"r10000000000000000", 2, 6, "does not fit"},
                            });
}

TEST(EventKeys, AreRead) {
  const auto events = events_of(
      "{L: {event: cycles:u, freq: 1e3, sample: [TID, read], pages: 8, drain: manual, task: b, "
      "start: closed},"
      " M: {event: cs, group: L}, N: {event: cs, group: L, cpu: 1}, O: cs, P: {event: cs, start: "
      "disabled}}");
  const perf_event_attr& attr = events[0].attributes.attr;
  EXPECT_TRUE(attr.freq && attr.sample_freq == 1000);
  EXPECT_EQ(attr.sample_type, PERF_SAMPLE_TID | PERF_SAMPLE_READ);
  EXPECT_EQ(events[0].ring_pages, 8U);
  EXPECT_TRUE(events[0].manual_drain);
  EXPECT_TRUE(events[0].task == 1 && !events[0].cpu);
  EXPECT_TRUE(events[1].task == 1 && !events[1].cpu && events[1].leader == 0);
  EXPECT_EQ(events[1].start, Event::Start::closed);
  EXPECT_TRUE(events[2].cpu == 1U && !events[2].task);
  EXPECT_TRUE(events[3].cpu == 0U && !events[3].is_sampling());
  EXPECT_EQ(events[4].start, Event::Start::disabled);
}

TEST(EventKeys, AttrComesLastAndMatchesTheAbi) {
  const Event event = events_of(
      "{A: {event: cycles:upp, attr: {exclude_kernel: false, precise_ip: 1, read_format: 16, "
      "sigtrap: true,"
      " wakeup_events: 2, sample_max_stack: 3, clockid: 4, sig_data: 5}}}")[0];
  perf_event_attr expected{};
  expected.exclude_hv = expected.precise_ip = expected.sigtrap = 1;
  expected.read_format = 16;
  expected.wakeup_events = 2;
  expected.sample_max_stack = 3;
  expected.clockid = 4;
  expected.sig_data = 5;
  const void* actual = &event.attributes;
  EXPECT_EQ(std::memcmp(actual, static_cast<const void*>(&expected), sizeof(expected)), 0);
  EXPECT_EQ(event.overrides.size(), 8U);

  EventAttributes attributes;
  set_attribute(attributes, {"config3"}, 7);
  EXPECT_EQ(reinterpret_cast<const unsigned char*>(&attributes)[PERF_ATTR_SIZE_VER7], 7);
}

TEST(EventKeys, AreValidated) {
  std::string many = "\"cs/name=0/";
  for (int i = 1; i < 4096; ++i) {
    many += ",cs/name=" + std::to_string(i) + "/";
  }
  expect_refusals(
      events_of, {
                     {"{A: {event: cpu/event=1,umask=2/}}", 2, 25, "put that value in quotes"},
                     {"{A: cpu/event=1,umask=2/}", 2, 17, "put that value in quotes"},
                     {"{cycles,cs}", 2, 1, "needs quotes"},
                     {"{A: {event: cs, perod: 1}}", 2, 17, "did you mean 'period'?"},
                     {"{A: {period: 1}}", 2, 5, "'event' is missing"},
                     {"{A: {event: cs, period: 1, freq: 2}}", 2, 28, "already"},
                     {"{A: {event: cs, sample: [ip, tme]}}", 2, 30, "did you mean 'time'?"},
                     {"{A: {event: cs, pages: 3}}", 2, 24, "power of two"},
                     {"{A: {event: cs, pages: 2^17}}", 2, 24, "limit of 32768 pages"},
                     {"{A: {event: cs, drain: manul}}", 2, 24, "'manual'"},
                     {"{A: {event: cs, start: off}}", 2, 24, "enabled, disabled, closed"},
                     {"{A: {event: cs, cpu: 2}}", 2, 22, "no CPU 2"},
                     {"{A: {event: cs, task: c}}", 2, 23, "unknown task 'c'"},
                     {"{A: {event: cs, group: A}}", 2, 24, "must come before"},
                     {"{A: {event: cs, group: Z}}", 2, 24, "unknown event 'Z'"},
                     {"{A: cs, B: {event: cs, group: A},\nC: {event: cs, group: B}}", 3, 23,
                      "its leader is 'A'"},
                     {"{A: {event: cs, start: closed},\nB: {event: cs, group: A, start: enabled}}",
                      3, 33, "leader starts closed"},
                     {"{A: {event: cs, attr: {pined: 1}}}", 2, 24, "did you mean 'pinned'?"},
                     {"{A: {event: cs, attr: {precise_ip: 4}}}", 2, 24, "at most 3"},
                     {"{A: {event: cs, attr: {disabled: 1}}}", 2, 24, "start: disabled"},
                     {"\"cs,cs\"", 2, 5, "name= term"},
                     {"\"{cs,cycles\"", 2, 12, "expected a comma or '}'"},
                     {"\"{cs,{cycles}}\"", 2, 6, "expected an event"},
                     {"[cs]", 2, 1, "found a list"},
                     {many + ",cs\"", 2, static_cast<int>(many.size()) + 2, "limit of 4096 events"},
                 });
}

}  // namespace
}  // namespace pmusim
