#include "harness/search/hunt/seed_converter.h"

#include <gmock/gmock.h>

#include "harness/search/hunt/test_case_document.h"

namespace pmusim::hunt {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string converted(const std::string& cpu, const std::string& yaml) {
  const Catalog catalog(parse_document(cpu, "cpu"), {});
  SeedConverter converter(catalog);
  const std::optional<TestCase> test = converter.convert(parse_document(yaml, "seed.yaml"));
  return test ? one_line(document_of(*test, catalog)) : "";
}

constexpr const char* kPebsSeed = R"(
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}
hardware: {pmi-skid: 1ms}
events:
  loads: {event: "cpu/event=0xd0,umask=0x81/upp", period: 100, sample: [ip, read, branch_stack]}
  other: {event: "branches:u", group: loads, attr: {inherit: 1}}
steps:
  - count: {loads: 5, other: 7}
  - wrmsr: {GLOBAL_CTRL: 0}
  - expect: {loads.truth: 5}
  - read: loads
    during: [{at: {in: x86_perf_event_update, before: rdpmc}, do: [{assist: loads}]}]
)";

TEST(Seeds, KeepWhatAHuntCanSay) {
  EXPECT_EQ(converted("icelake-x", kPebsSeed),
            "{cpu: icelake-x, hardware: {pmi-skid: 131072}, "
            "sysctl: {perf_event_max_sample_rate: 2000}, "
            "events: {A: {event: r81d0:upp, period: 100, sample: [ip, read]}, "
            "B: {event: branches:u, group: A}}, "
            "steps: [{count: {A: 5}}, {count: {B: 7}}, "
            "{read: A, during: [{at: anywhere, do: [{assist: A}]}]}]}");
}

TEST(Seeds, MoveToAProcessorWithoutPebs) {
  const std::string text = converted("zen4", kPebsSeed);
  EXPECT_THAT(text, HasSubstr("do: [{overflow: A}]"));
  EXPECT_THAT(text, Not(HasSubstr("pp")));
}

TEST(Seeds, WhatTheGeneratorWouldNotNestIsWrittenOut) {
  EXPECT_THAT(converted("zen4", R"(
cpu: zen4
events: {A: "branches:u"}
steps: [{repeat: {times: 9, steps: [{close: A}, {open: A}]}}]
)"),
              HasSubstr("steps: [{close: A}, {open: A}, {close: A}, {open: A}]"));
}

TEST(Seeds, ThoseWithNothingToUseAreIgnored) {
  EXPECT_EQ(converted("zen4", "{cpu: zen4, driver: none, events: {A: cycles}, steps: [{tick: 1}]}"),
            "");
  EXPECT_EQ(converted("haswell", "{cpu: zen4, events: {A: amd_l3/event=4/}, steps: [{read: A}]}"),
            "");
  EXPECT_EQ(converted("zen4", "{cpu: zen4, steps: [{read: A}]}"), "");
}

}  // namespace
}  // namespace pmusim::hunt
