#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

class Anchors : public ProgramTest {
 protected:
  // A counts 100 before the step, and 7 more at the anchor.
  std::string counting_at(const std::string& anchor, const std::string& step = "read") const {
    return write("anchor.yaml", sampling_scenario(fmt::format(R"(  - count: {{A: 100}}
  - {}: A
    during:
      - at: {}
        do: [{{count: {{A: 7}}}}]
)",
                                                              step, anchor)));
  }

  // What the read returns tells on which side of its RDPMC the anchor lies.
  void expect_read(const std::string& anchor, int value) const {
    const std::string file = counting_at(anchor);
    write(file, read_file(path_of(file)) + fmt::format("  - expect: {{A.read: {}}}\n", value));
    EXPECT_EQ(number_at(object(0, {"run", file}), "/events/A/count"), 107) << anchor;
  }
};

TEST_F(Anchors, AFilterKeepsThoseWhoseTextOrFunctionContainsIt) {
  const std::string file = write("plain.yaml", sampling_scenario("  - read: A\n"));
  const std::vector<json::value> all = objects(0, {"list", "anchors", file});
  for (const std::string filter : {"event_update", "rdpmc"}) {
    std::vector<json::value> expected = all;
    std::erase_if(expected, [&](const json::value& listed) {
      return (text_at(listed, "/anchor") + text_at(listed, "/function")).find(filter) ==
             std::string::npos;
    });
    EXPECT_THAT(expected.size(), AllOf(testing::Gt(0), testing::Lt(all.size())));
    EXPECT_EQ(objects(0, {"list", "anchors", file, filter}), expected);
  }
  EXPECT_THAT(pmusim({"list", "anchors", file, "nowhere"}).errors, HasSubstr("'nowhere'"));
  EXPECT_THAT(pmusim({"list", "cpus", "zen"}), ExitsWith(2));
}

TEST_F(Anchors, EachKindLiesOnItsSideOfTheCounterRead) {
  expect_read("{in: x86_perf_event_update, after: entry}", 107);
  expect_read("{in: x86_perf_event_update, before: rdpmc}", 107);
  expect_read("{in: x86_perf_event_update, after: rdpmc}", 100);
  expect_read("{in: x86_perf_event_update, before: access 1}", 107);
  expect_read("{in: x86_perf_event_update, before: text local64_add}", 100);
  expect_read("{in: __perf_read, before: call __perf_event_read_value}", 107);
  expect_read("{in: __perf_read, after: call __perf_event_read_value}", 100);
}

TEST_F(Anchors, WhatIsListedCanBePastedIn) {
  const std::string plain = write("plain.yaml", sampling_scenario("  - read: A\n"));
  bool is_past_rdpmc = false;
  int lines = 0;
  for (const json::value& listed : objects(0, {"list", "anchors", plain})) {
    const std::string anchor = text_at(listed, "/anchor");
    is_past_rdpmc |= anchor.ends_with("after: rdpmc}");
    if (text_at(listed, "/function") == "x86_perf_event_update") {
      expect_read(anchor, is_past_rdpmc ? 100 : 107);
      lines += anchor.starts_with("{line:") ? 1 : 0;
    }
  }
  EXPECT_TRUE(is_past_rdpmc);
  EXPECT_GE(lines, 2);
}

TEST_F(Anchors, AStaticCallHasItsOwnNameAndThatOfItsTarget) {
  const auto run_at = [&](int status, const std::string& anchor) {
    return object(status, {"run", counting_at(anchor, "disable")});
  };
  // The first is also the name of a function, which x86_pmu_stop() does not call.
  for (const char* name : {"x86_pmu_disable", "intel_pmu_disable_event"}) {
    for (const char* caller : {"x86_pmu_stop", "x86_pmu_del"}) {
      run_at(0, fmt::format("{{in: {}, before: call {}}}", caller, name));
      run_at(0, fmt::format("{{in: {}, after: call {}}}", caller, name));
      run_at(3, fmt::format("{{in: {}, after: call {}, hit: 2}}", caller, name));
    }
  }
  // The function x86_pmu_read() makes the static call of its own name, which is one call.
  object(3, {"run", counting_at("{in: perf_read, before: call x86_pmu_read, hit: 2}")});
  expect_read("{in: x86_pmu_read, before: call x86_pmu_read}", 107);
  expect_read("{in: x86_pmu_read, after: call x86_pmu_read}", 100);
}

TEST_F(Anchors, ACallThroughAMemberIsNamedAsItIsWritten) {
  for (const char* name : {"pmu->read", "read", "x86_pmu_read"}) {
    expect_read(fmt::format("{{in: __perf_event_read, before: call {}}}", name), 107);
    expect_read(fmt::format("{{in: perf_read, after: call {}}}", name), 100);
  }
  object(3, {"run", counting_at("{in: perf_read, before: call mu->read}")});
}

TEST_F(Anchors, IndirectCallsAreListedAndCanBePastedIn) {
  Words calls;
  for (const json::value& listed : objects(
           0, {"list", "anchors", write("plain.yaml", sampling_scenario("  - disable: A\n"))})) {
    if (const std::string anchor = text_at(listed, "/anchor");
        anchor.find("\"call ") != std::string::npos) {
      calls.push_back(anchor);
      EXPECT_THAT(pmusim({"run", counting_at(anchor, "disable")}), ExitsWith(0)) << anchor;
    }
  }
  EXPECT_THAT(calls,
              AllOf(Contains(R"({in: x86_pmu_stop, before: "call x86_pmu_disable"})"),
                    Contains(R"({in: x86_pmu_stop, before: "call intel_pmu_disable_event"})"),
                    Contains(HasSubstr("pmu->del"))));
}

TEST_F(Anchors, WorkAfterTheWriteThatStopsACounterIsNotCounted) {
  const auto count_with = [&](const char* side) {
    const std::string anchor = fmt::format("{{in: perf_ioctl, {}: wrmsr GLOBAL_CTRL}}", side);
    return number_at(object(0, {"run", counting_at(anchor, "disable")}), "/events/A/count");
  };
  EXPECT_EQ(count_with("before"), 107);
  EXPECT_EQ(count_with("after"), 100);
}

TEST_F(Anchors, TheyReachIntoTheNmiHandlerAndCountHits) {
  const auto with_hit = [&](int hit) {
    return write("nmi.yaml", sampling_scenario(fmt::format(R"(  - overflow: A
    during:
      - at: {{in: intel_pmu_handle_irq, after: rdmsr GLOBAL_STATUS, hit: {}}}
        do: [{{nmi: other}}]
)",
                                                           hit)));
  };
  // The handler reads the status once to find the overflow, and once to find no other.
  EXPECT_EQ(number_at(object(0, {"run", with_hit(2)}), "/nmis"), 2);
  EXPECT_EQ(number_at(object(3, {"run", with_hit(3)}), "/nmis"), 1);
}

TEST_F(Anchors, OneThatIsNeverReachedIsInconclusive) {
  const std::string file = counting_at("{in: intel_pmu_handle_irq, after: entry}");
  const json::value outcome = object(3, {"run", file});
  EXPECT_EQ(text_at(outcome, "/verdict"), "inconclusive");
  EXPECT_THAT(text_at(outcome, "/reason"), HasSubstr("intel_pmu_handle_irq"));
}

TEST_F(Anchors, AnOverflowThatWouldOutrunAnotherCounterIsInconclusive) {
  const std::string file = write("long.yaml", R"(cpu: zen2
events: {A: {event: cycles, period: 1000}, B: branches}
steps:
  - read: B
    during: [{at: {in: x86_perf_event_update, after: rdpmc}, do: [{overflow: B}]}]
)");
  EXPECT_THAT(text_at(object(3, {"run", file}), "/reason"), HasSubstr("keep the driver standing"));
}

TEST_F(Anchors, ATickThatWouldCloseAmdsNmiWindowAtOnceIsInconclusive) {
  const std::string file = write("leap.yaml", R"(cpu: zen3
cpus: 2
events: {A: "branches:u"}
steps:
  - overflow: A
    during: [{at: {in: x86_perf_event_update, after: rdpmc}, do: [{tick: 1, cpu: 1}]}]
)");
  EXPECT_THAT(text_at(object(3, {"run", file}), "/reason"), HasSubstr("would make up for"));
}

TEST_F(Anchors, ATickThatWouldCloseThatWindowWithinASkidIsInconclusive) {
  const std::string file = write("skid.yaml", R"(cpu: zen4
cpus: 2
hardware: {pmi-skid: 100}
events: {A: "branches:u"}
steps: [{overflow: A}, {nmi: other}, {count: {A: 1}}, {run: {cycles: 1}, cpu: 1}]
)");
  EXPECT_THAT(text_at(object(3, {"run", file}), "/reason"), HasSubstr("would make up for"));
}

// Another kernel may well have the function, so the scenario is not called broken.
TEST_F(Anchors, AnUnknownFunctionIsInconclusiveAndTheNearestIsNamed) {
  const std::string file = counting_at("{in: x86_perf_event_updat, before: rdpmc}");
  EXPECT_THAT(text_at(object(3, {"run", file}), "/reason"),
              AllOf(HasSubstr("anchor.yaml:7:"), HasSubstr("'x86_perf_event_update'")));
}

}  // namespace
}  // namespace pmusim
