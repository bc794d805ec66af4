#include <gtest/gtest.h>

#include <cerrno>

#include "harness/scenario/scenario.h"
#include "harness/support/tests/refusal.h"

namespace pmusim {
namespace {

using Seen = step::Expect::Subject;

// The text is the whole of line 2.
std::vector<Step> steps_of(const std::string& text) {
  return parse_scenario(
             "{cpu: zen4, cpus: 3, driver: cqm, tasks: [a, b], events: {A: cs, B: {event: cs, cpu: "
             "1}, "
             "T: {event: cs, task: b}, A.read: cs, größe.x: cs, msr: cs}, steps: [\n" +
                 text + "]}",
             "s")
      .scenario.steps;
}

template <typename Action>
Action action_of(const std::string& text) {
  return std::get<Action>(steps_of(text).at(0).action);
}

step::Expect::Entry expectation_of(const std::string& entry) {
  return action_of<step::Expect>("expect: {" + entry + "}").entries.at(0);
}

// The anchor starts in column 25.
Anchor anchor_of(const std::string& text) {
  return steps_of("{read: A, during: [{at: " + text + ", do: [nmi: other]}]}")[0].during.at(0).at;
}

TEST(Steps, SystemCalls) {
  using Kind = step::Call::Kind;
  const std::vector<std::pair<std::string, Kind>> calls{
      {"open", Kind::open},   {"read", Kind::read},   {"mmap", Kind::mmap},
      {"close", Kind::close}, {"drain", Kind::drain}, {"rdpmc", Kind::rdpmc}};
  for (const auto& [name, kind] : calls) {
    const auto call = action_of<step::Call>(name + ": B");
    EXPECT_TRUE(call.kind == kind && call.event == 1 && !call.cpu_field) << name;
  }
  EXPECT_EQ(action_of<step::Call>("{rdpmc: A, cpu-field: 0x60}").cpu_field, 96U);
}

TEST(Steps, Ioctls) {
  const std::vector<std::tuple<std::string, unsigned, std::uint64_t>> ioctls{
      {"enable: B", PERF_EVENT_IOC_ENABLE, 0},
      {"disable: B", PERF_EVENT_IOC_DISABLE, 0},
      {"reset: B", PERF_EVENT_IOC_RESET, 0},
      {"period: {B: 1e3}", PERF_EVENT_IOC_PERIOD, 1000},
      {"ioctl: {arg: 2, B: refresh}", PERF_EVENT_IOC_REFRESH, 2},
      {"ioctl: {B: PERF_EVENT_IOC_RESET, arg: group}", PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP},
      {"ioctl: {B: set-output, arg: -1}", PERF_EVENT_IOC_SET_OUTPUT, ~0ULL}};
  for (const auto& [text, request, argument] : ioctls) {
    const auto ioctl = action_of<step::Ioctl>(text);
    EXPECT_TRUE(ioctl.event == 1 && ioctl.request == request && ioctl.argument == argument) << text;
  }
  EXPECT_EQ(action_of<step::Ioctl>("ioctl: {A: SET_OUTPUT, arg: T}").argument_event, 2);
}

TEST(Steps, OtherSoftware) {
  EXPECT_EQ(action_of<step::Switch>("switch: b").task, 1);
  EXPECT_EQ(action_of<step::Tick>("tick: 5").times, 5U);
  EXPECT_FALSE(action_of<step::Hotplug>("offline: 2").online);
  EXPECT_EQ(action_of<step::Hotplug>("online: 2").cpu, 2U);
  EXPECT_EQ(action_of<step::RecycleRmid>("recycle-rmid: B").to, std::nullopt);
  EXPECT_EQ(action_of<step::RecycleRmid>("recycle-rmid: {from: A, to: B}").to, 1);
  const auto set = action_of<step::Set>("set: {sysfs.cpu/a.b: 2, hardware.pmi-skid: 20us}");
  EXPECT_EQ(set.entries[0].setting.name.text, "cpu/a.b");
  EXPECT_EQ(set.entries[1].space, step::Set::Space::hardware);
  EXPECT_EQ(set.entries[1].setting.value.text, "20us");
}

TEST(Steps, Hardware) {
  const auto count = action_of<step::Count>("count: {B: 2^48, A: 20us}");
  EXPECT_TRUE(count.entries[0].event == 1 && count.entries[0].occurrences.amount == 1ULL << 48);
  EXPECT_TRUE(count.entries[1].occurrences.in_nanoseconds);
  const auto run = action_of<step::Run>("run: {cycles: 9, rates: {B: 2.5}}");
  EXPECT_TRUE(run.length.amount == 9 && run.rates.at(0).per_cycle.numerator == 5);
  EXPECT_EQ(action_of<step::Overflow>("overflow: B").event, 1);
  EXPECT_EQ(action_of<step::Assist>("assist: B").event, 1);
  EXPECT_EQ(action_of<step::FillPebs>("fill-pebs: {with: B, room: 3}").room, 3U);
  EXPECT_TRUE(action_of<step::Pmi>("pmi: hold").hold);
  EXPECT_FALSE(action_of<step::Pmi>("pmi: deliver").hold);
  EXPECT_EQ(action_of<step::WriteRegisters>("wrmsr: {X: 0b11}").entries.at(0).value, 3U);
  EXPECT_FALSE(steps_of("nmi: other")[0].is_software());
  EXPECT_TRUE(steps_of("tick: 1")[0].is_software());
}

TEST(Steps, AnnounceErrors) {
  EXPECT_EQ(steps_of("{open: A, returns: EINVAL}")[0].returns, EINVAL);
  EXPECT_EQ(steps_of("{open: A, returns: -ENOTSUP}")[0].returns, EOPNOTSUPP);
  EXPECT_EQ(steps_of("{open: A, returns: 16}")[0].returns, EBUSY);
  EXPECT_EQ(steps_of("{wrmsr: {X: 1}, returns: GP}")[0].returns, EIO);
  EXPECT_EQ(errno_name(EIO) + errno_name(EOPNOTSUPP) + errno_name(999), "EIOEOPNOTSUPP999");
}

TEST(Steps, AreNumberedInWrittenOrderAndInheritACpu) {
  const auto steps = steps_of(
      "{repeat: {times: 2, steps: [{read: B, during: {at: anywhere, do: {tick: 1}}}]}, cpu: 2},"
      "parallel: {1: [{count: {A: 2, B: 1}, during: [{at: anywhere, do: [read: A]}]}], 0: []}");
  const Step& read = std::get<step::Repeat>(steps[0].action).steps.at(0);
  const Step& tick = read.during.at(0).steps.at(0);
  const Step& count = std::get<step::Parallel>(steps[1].action).lanes.at(0).steps.at(0);
  EXPECT_EQ((std::vector{steps[0].id, read.id, tick.id, steps[1].id, count.id}),
            (std::vector{0U, 1U, 2U, 3U, 4U}));
  EXPECT_EQ(count.during.at(0).id, 1U);
  EXPECT_TRUE(read.cpu == 2U && !tick.cpu && count.cpu == 1U);
  EXPECT_EQ(count.spelling.text, "count: {A: 2, B: 1}");
  EXPECT_EQ(steps[0].spelling.text, "repeat: {times: 2}");
}

TEST(Steps, SoftwareInsideDoIsAllowedUnlessItsCpuIsCertainlyBusy) {
  for (const char* inner :
       {"read: B", "{read: A, cpu: 2}", "read: T", "switch: b", "{tick: 1, cpu: 0}"}) {
    EXPECT_NO_THROW(
        steps_of("{read: A, during: [{at: anywhere, do: [" + std::string(inner) + "]}]}"))
        << inner;
  }
}

TEST(Steps, AreValidated) {
  std::string deep;
  for (int i = 0; i < 32; ++i) {
    deep += "repeat: {times: 1, steps: [";
  }
  deep += "\ntick: 1";
  for (int i = 0; i < 32; ++i) {
    deep += "]}";
  }
  expect_refusals(
      steps_of,
      {
          {"raed: A", 2, 1, "did you mean 'read'?"},
          {"read", 2, 1, "expected a map for a step"},
          {"read: Z", 2, 7, "unknown event 'Z'"},
          {"{read: A, close: A}", 2, 11, "step of its own"},
          {"{cpu: 1}", 2, 1, "no action"},
          {"{read: A, cpu: 3}", 2, 16, "no CPU 3"},
          {"offline: 3", 2, 10, "no CPU 3"},
          {"switch: c", 2, 9, "unknown task"},
          {"{read: A, returns: EINVL}", 2, 20, "did you mean 'EINVAL'?"},
          {"{read: A, returns: 5000}", 2, 20, "at most 4095"},
          {"{assist: A, returns: EIO}", 2, 22, "only a software step"},
          {"{read: A, cpu-field: 96}", 2, 22, "only 'rdpmc'"},
          {"{rdpmc: A, cpu-field: 97}", 2, 23, "multiple of 4"},
          {"period: {A: 1, B: 2}", 2, 16, "one event"},
          {"ioctl: {A: refrsh}", 2, 12, "did you mean 'REFRESH'?"},
          {"ioctl: {A: ID, B: ID}", 2, 8, "expected {EVENT: NAME}"},
          {"ioctl: {A: SET_OUTPUT}", 2, 8, "needs 'arg'"},
          {"set: {sysclt.x: 1}", 2, 7, "did you mean 'sysctl'?"},
          {"set: {x: 1}", 2, 7, "expected sysctl.NAME"},
          {"recycle-rmid: {from: A, to: A}", 2, 29, "same event"},
          {"count: {}", 2, 8, "at least one entry"},
          {"count: {A: 1,000}", 2, 14, "comma has split"},
          {"run: {rates: {A: 1}}", 2, 6, "'cycles' is missing"},
          {"fill-pebs: {with: A, room: 0}", 2, 28, "at least 1"},
          {"pmi: delivr", 2, 6, "did you mean 'deliver'?"},
          {"nmi: watchdog", 2, 6, "other"},
          {"{expect: {A: 1}, during: []}", 2, 26, "software or hardware step"},
          {"{read: A, during: [{at: anywhere}]}", 2, 20, "'do' is missing"},
          {"{read: A, during: [{at: anywhere, do: [\nreset: A]}]}", 3, 1, "needs another 'cpu'"},
          {"{assist: B, during: [{at: anywhere, do: [\n{read: T, cpu: 1}]}]}", 3, 16,
           "CPU 1 is inside"},
          {"{read: A, during: {at: anywhere, do: {read: B, during: {at: anywhere, do:\n{read: "
           "A}}}}}",
           3, 2, "CPU 0 is inside"},
          {"parallel: {0: [], 0x0: []}", 2, 19, "two lists"},
          {"parallel: {0: [{read: A, cpu: 1}]}", 2, 31, "CPU of its list"},
          {"parallel: {0: [parallel: {1: []}]}", 2, 16, "cannot stand inside"},
          {"{parallel: {0: []}, cpu: 1}", 2, 2, "its own CPUs"},
          {"repeat: {times: 2^63, steps: []}", 2, 17, "limit of 100000000 steps"},
          {"repeat: {times: 1e8, steps: [read: A,\nread: A]}", 3, 1, "limit of 100000000 steps"},
          {"repeat: {times: 1e4, steps: [\ntick: 1e5]}", 3, 1, "limit of 100000000 ticks"},
          {deep, 3, 1, "limit of 32 levels"},
      });
}

TEST(Anchors, AreRead) {
  using Kind = Anchor::Kind;
  const std::vector<std::tuple<std::string, Kind, std::string, std::uint64_t>> anchors{
      {"anywhere", Kind::anywhere, "", 0},
      {"{line: intel/ds.c:3198}", Kind::line, "intel/ds.c", 3198},
      {"{in: f, before: entry}", Kind::entry, "", 0},
      {"{in: f, before: rdpmc}", Kind::rdpmc, "", 0},
      {"{in: f, before: rdmsr X}", Kind::rdmsr, "X", 0},
      {"{in: f, before: wrmsr  X}", Kind::wrmsr, "X", 0},
      {"{in: f, before: call g}", Kind::call, "g", 0},
      {"{in: f, before: \"text g(a, b)\"}", Kind::text, "g(a, b)", 0},
      {"{in: f, before: access 3}", Kind::access, "", 3}};
  for (const auto& [text, kind, operand, number] : anchors) {
    const Anchor anchor = anchor_of(text);
    EXPECT_TRUE(anchor.kind == kind && anchor.number == number && !anchor.after && anchor.hit == 1)
        << text;
    EXPECT_EQ(anchor.operand.text, operand);
  }
  const Anchor anchor = anchor_of("{in: f, after: rdpmc, hit: 2}");
  EXPECT_TRUE(anchor.after && anchor.hit == 2 && anchor.function.text == "f");
  EXPECT_EQ(anchor.spelling.text, "{in: f, after: rdpmc, hit: 2}");
}

TEST(Anchors, AreValidated) {
  expect_refusals(anchor_of,
                  {
                      {"anywere", 2, 25, "did you mean 'anywhere'?"},
                      {"{line: ds.c}", 2, 32, "FILE:LINE"},
                      {"{line: ds.c:0}", 2, 37, "at least 1"},
                      {"{line: ds.c:1, in: f}", 2, 40, "unknown key 'in'"},
                      {"{before: entry}", 2, 25, "'in' is missing"},
                      {"{in: f}", 2, 25, "either 'before' or 'after'"},
                      {"{in: f, before: entry, after: entry}", 2, 25, "either 'before' or 'after'"},
                      {"{in: f, after: rdpcm}", 2, 40, "did you mean 'rdpmc'?"},
                      {"{in: f, after: call}", 2, 44, "a function's name after 'call'"},
                      {"{in: f, after: entry x}", 2, 46, "nothing after 'entry'"},
                      {"{in: f, after: text g(a, b)}", 2, 50, "put that value in quotes"},
                      {"{in: f, after: entry, hit: 0}", 2, 52, "at least 1"},
                  });
}

TEST(Expect, ResolvesKeysWhateverEventsAreCalled) {
  const std::vector<std::tuple<std::string, Seen, EventIndex, std::string>> keys{
      {"B", Seen::count, 1, ""},
      {"B.read", Seen::read, 1, ""},
      {"B.samples", Seen::samples, 1, ""},
      {"B.lost", Seen::lost, 1, ""},
      {"B.truth", Seen::truth, 1, ""},
      {"B.counter", Seen::counter, 1, ""},
      {"B.throttled", Seen::throttled, 1, ""},
      {"A.read", Seen::count, 3, ""},
      {"A.read.read", Seen::read, 3, ""},
      {"größe.x.page.index", Seen::page, 4, "index"},
      {"msr.read", Seen::read, 5, ""},
      {"msr.GLOBAL_CTL", Seen::msr, 0, "GLOBAL_CTL"},
      {"nmis", Seen::nmis, 0, ""},
      {"msr_reads", Seen::msr_reads, 0, ""},
      {"msr_writes", Seen::msr_writes, 0, ""},
      {"sysfs.cpu/a.b", Seen::sysfs, 0, "cpu/a.b"},
      {"sysctl.x", Seen::sysctl, 0, "x"}};
  for (const auto& [key, subject, event, detail] : keys) {
    const auto entry = expectation_of(key + ": 1");
    EXPECT_TRUE(entry.subject == subject && entry.event == event && entry.detail.text == detail)
        << key;
  }
}

TEST(Expect, ReadsValuesRangesAndText) {
  using Bound = std::optional<std::uint64_t>;
  const std::vector<std::tuple<std::string, Bound, Bound, bool>> values{
      {"A: 0b11", 3, 3, false},
      {"A: 1..9", 1, 9, false},
      {"A: 5..", 5, ~0ULL, false},
      {"A: ..5", 0, 5, false},
      {"A.throttled: true", 1, 1, false},
      {"A.page.offset: -2^4+1..3", -15, 3, true},
      {"A.page.offset: 1..", 1, INT64_MAX, true},
      {"sysctl.x: -1", -1, -1, true},
      {"sysfs.x: 2", 2, 2, false},
      {"sysfs.x: 0-0", {}, {}, false},
      {"sysfs.x: skylake", {}, {}, false}};
  for (const auto& [text, low, high, is_signed] : values) {
    const auto entry = expectation_of(text);
    EXPECT_TRUE(entry.low == low && entry.high == high && entry.is_signed == is_signed) << text;
  }
}

TEST(Expect, PageFieldsMatchTheAbi) {
  const std::vector<std::tuple<std::string, std::size_t, std::size_t>> fields{
      {"index", offsetof(perf_event_mmap_page, index), 4},
      {"time_running", offsetof(perf_event_mmap_page, time_running), 8},
      {"pmc_width", offsetof(perf_event_mmap_page, pmc_width), 2},
      {"time_mask", offsetof(perf_event_mmap_page, time_mask), 8},
      {"data_head", offsetof(perf_event_mmap_page, data_head), 8},
      {"aux_size", offsetof(perf_event_mmap_page, aux_size), 8},
      {"0x60", 96, 4}};
  for (const auto& [name, offset, size] : fields) {
    const PageField field = expectation_of("A.page." + name + ": 0").page_field;
    EXPECT_TRUE(field.offset == offset && field.size == size && !field.bit) << name;
  }
  perf_event_mmap_page page{};
  page.cap_user_rdpmc = 1;
  EXPECT_EQ(page.capabilities, 1U << find_page_field({"cap_user_rdpmc"}).bit.value_or(0));
}

TEST(Expect, IsValidated) {
  expect_refusals(expectation_of, {
                                      {"B.raed: 1", 2, 12, "did you mean 'read'?"},
                                      {"größe.y.read: 1", 2, 10, "did you mean 'größe.x.read'?"},
                                      {"nmi: 1", 2, 10, "did you mean 'nmis'?"},
                                      {"B.page.indx: 1", 2, 17, "did you mean 'index'?"},
                                      {"B.page.4096: 1", 2, 17, "below 4096"},
                                      {"B: x", 2, 13, "not a number"},
                                      {"B: 1..x", 2, 16, "not a number"},
                                      {"B: ..", 2, 13, "a number or a range"},
                                      {"B: 9..1", 2, 13, "is empty"},
                                      {"B: -1..2^63", 2, 13, "64 signed bits"},
                                      {"sysctl.x: 9..1", 2, 20, "is empty"},
                                  });
}

}  // namespace
}  // namespace pmusim
