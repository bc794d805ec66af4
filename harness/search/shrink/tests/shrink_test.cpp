#include "harness/search/shrink/shrink.h"

#include <gmock/gmock.h>

#include "harness/drivers/c/builder.h"
#include "harness/kernels/builder.h"
#include "harness/run/runner.h"
#include "harness/run/schedules/search.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/scenario_text.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Each call has a bug of its own, which needs no hardware.
constexpr const char* kBuggyDriver = R"(#include <pmusim.h>
PMUSIM_FILES(PMUSIM_PMU("toy"));
PMUSIM_OPTIONS({"eager", "no yes", "Warns of two resets"}, {"colour", "red blue", "Does nothing"});
static volatile int readers, resets, stage, scratch;
long driver_open(struct pmusim_event* event) { event->keeps_no_count = true; return 0; }
long driver_enable(struct pmusim_event* event) { return 0; }
void driver_disable(struct pmusim_event* event) {}

static void __attribute__((noinline)) dawdle(void) {
  for (int round = 0; round < 3; round++)
    scratch += round;
}

uint64_t driver_read(struct pmusim_event* event) {
  dawdle();
  if (readers++ > 0)
    pmusim_warn("two readers");
  dawdle();
  readers--;
  dawdle();
  return 0;
}

void driver_reset(struct pmusim_event* event) {
  if (++resets == (pmusim_option_is("eager", "yes") ? 2 : 3))
    pmusim_warn("too many resets");
}

long driver_set_period(struct pmusim_event* event, uint64_t period) {
  if (period == 1 && resets == 0)
    pmusim_warn("too many resets");
  for (int turn = pmusim_this_cpu(); turn < 4 && stage == turn; turn += 2)
    stage = turn + 1;
  if (stage == 4)
    pmusim_warn("took turns");
  return 0;
}
)";

constexpr const char* kToyEvents = R"(
cpu: zen4
cpus: 4
driver: toy.c
events: {A: {event: "toy//", cpu: 1}, B: {event: "toy//", cpu: 3}, C: "toy//"}
)";

class Shrinking : public testing::Test {
 protected:
  static model::Platform& platform() {
    static model::Platform only(4);
    return only;
  }

  void load_toy(const std::vector<std::string>& flags = {}) {
    write_file(folder_.path() / "toy.c", kBuggyDriver);
    load(c_builder::build_file(folder_.path() / "toy.c", flags));
  }

  void load(const c_builder::BuiltDriver& built) {
    driver_.emplace(DriverFiles{.elf = built.elf, .sources = built.sources, .hash = built.hash});
  }

  void load_linux() {
    const kernels::BuiltImage built = kernels::build({});
    driver_.emplace(DriverFiles{built.elf, built.sources, built.event_lists, built.hash});
  }

  // For the first failure that a search finds.
  ShrinkRequest request_for(const std::string& yaml) {
    ShrinkRequest request{parse_document(yaml, "padded.yaml"), folder_.path() / "padded.yaml"};
    Runner runner(request.document, request.file, {*driver_, platform()});
    const bool passes = Search(runner, {}).run([&](const Schedule& at, const RunChecks& by) {
      if (!by.violations().empty()) {
        request.schedule = at;
        request.violation = violation_to_keep(by.violations());
      }
      return by.violations().empty();
    });
    EXPECT_FALSE(passes);
    return request;
  }

  // Whatever it gives must fail again when it is read back.
  Shrunk shrunk(const ShrinkRequest& request) {
    Shrunk result = shrink(request, {*driver_, platform()});
    EXPECT_EQ(result.violation.check, request.violation.check);
    EXPECT_THAT(messages_of(result), Contains(result.violation.message));
    return result;
  }
  Shrunk shrunk(const std::string& yaml) { return shrunk(request_for(yaml)); }

  std::vector<std::string> messages_of(const Shrunk& result) {
    Runner runner(parse_document(scenario_text(result.document), result.file), result.file,
                  {*driver_, platform()});
    std::vector<std::string> messages;
    for (const Violation& violation : runner.run().violations) {
      messages.push_back(violation.message);
    }
    return messages;
  }

  static std::string part(const Shrunk& result, std::string_view key) {
    const Node* value = result.document.find(key);
    return value == nullptr ? "absent" : one_line(*value);
  }

  static std::vector<std::string> needs_of(const Shrunk& result) { return result.assumptions; }

  TemporaryDirectory folder_;
  std::optional<Driver> driver_;
};

TEST_F(Shrinking, KeepsOnlyTheStepsEventsCpusAndOptionsThatMatter) {
  load_toy();
  const Shrunk result = shrunk(kToyEvents + std::string(R"(
options: {eager: yes, colour: blue}
hardware: {pmi-skid: 37}
tasks: [one, two]
steps:
  - repeat: {times: 50, steps: [{read: A}, {switch: two}, {switch: one}]}
  - reset: B
  - close: B
  - expect: {nmis: 0}
  - reset: A
  - read: C
)"));
  EXPECT_EQ(one_line(result.document),
            "{cpu: zen4, driver: toy.c, events: {A: {event: toy//}}, options: {eager: yes}, "
            "steps: [{reset: A}, {reset: A}], fails: no-warn}");
  EXPECT_EQ(result.steps_before, 9);
  EXPECT_EQ(result.steps, 2);
  EXPECT_TRUE(result.is_minimal);
  EXPECT_THAT(result.assumptions, IsEmpty());
}

TEST_F(Shrinking, DoesNotSlideIntoAShorterBugWithTheSameMessage) {
  load_toy();
  const Shrunk result = shrunk(kToyEvents + std::string(R"(
steps: [{reset: A}, {period: {A: 1}}, {repeat: {times: 20, steps: [{reset: A}]}}]
)"));
  EXPECT_EQ(part(result, "steps"), "[{repeat: {times: 3, steps: [{reset: A}]}}]");
}

TEST_F(Shrinking, LanesBecomeAStepInsideAnotherWhichSurvivesARecompile) {
  load_toy();
  const Shrunk result = shrunk(kToyEvents + std::string(R"(
steps:
  - parallel: {1: [{reset: A}, {read: A}, {read: A}], 3: [{read: B}, {disable: B}], 0: [{tick: 1}]}
)"));
  EXPECT_EQ(result.steps, 2);
  EXPECT_EQ(part(result, "cpus"), "2");
  EXPECT_EQ(part(result, "schedule"), "absent");
  EXPECT_THAT(part(result, "steps"), HasSubstr("at: {in: dawdle, before: entry, hit: 2}"));
  const std::string first_image = driver_->files().hash;
  for (const char* flag : {"-O0", "-O3"}) {
    load_toy({flag});
    EXPECT_NE(driver_->files().hash, first_image);
    EXPECT_THAT(messages_of(result), ElementsAre(HasSubstr("two readers"))) << flag;
  }
}

TEST_F(Shrinking, WhatAnchorsCannotSayGoesUnderSchedule) {
  load_toy();
  ShrinkRequest request = request_for(R"(
cpu: zen4
cpus: 2
driver: toy.c
events: {A: "toy//", B: {event: "toy//", cpu: 1}}
steps:
  - read: A
  - parallel: {0: [{reset: A}, {period: {A: 7}}], 1: [{period: {B: 7}}, {reset: B}]}
)");
  const Shrunk result = shrunk(request);
  EXPECT_EQ(part(result, "steps"), "[{parallel: {0: [{period: {A: 7}}], 1: [{period: {B: 7}}]}}]");
  EXPECT_THAT(part(result, "schedule"),
              AllOf(HasSubstr(driver_->files().hash), HasSubstr("to: 0")));
}

TEST_F(Shrinking, AResultThatIsNotWantedIsShrunkAgainWithCare) {
  load_toy();
  ShrinkRequest request = request_for(kToyEvents + std::string(R"(
steps: [{read: B}, {read: C}, {tick: 1}, {repeat: {times: 3, steps: [{reset: A}]}}]
)"));
  unsigned questions = 0;
  request.is_wanted = [&](const Node& /*document*/, const Schedule& /*schedule*/) {
    return ++questions > 0;
  };
  EXPECT_EQ(shrunk(request).steps, 2);
  EXPECT_EQ(questions, 1);
  request.is_wanted = [](const Node& document, const Schedule& /*schedule*/) {
    return one_line(document).find("tick") != std::string::npos;
  };
  EXPECT_EQ(part(shrunk(request), "steps"),
            "[{tick: 1}, {repeat: {times: 3, steps: [{reset: A}]}}]");
}

TEST_F(Shrinking, OutOfBudgetItStillAnchorsWhatItHas) {
  load_toy();
  ShrinkRequest request = request_for(kToyEvents + std::string(R"(
steps: [{tick: 1}, {read: A, during: {at: anywhere, do: {read: B}}}]
)"));
  request.most_runs = 0;
  const Shrunk result = shrunk(request);
  EXPECT_FALSE(result.is_minimal);
  EXPECT_EQ(result.steps, 3);
  EXPECT_THAT(part(result, "steps"), Not(HasSubstr("anywhere")));
}

TEST_F(Shrinking, TheStepsBeforeAFailedExpectationStay) {
  load_toy();
  const Shrunk result = shrunk(kToyEvents + std::string(R"(
steps: [{read: A}, {expect: {nmis: 1}}, {read: B}]
)"));
  EXPECT_EQ(part(result, "steps"), "[{read: A}, {expect: {nmis: 1}}]");
}

TEST_F(Shrinking, RefusesAFailureThatDoesNotHappen) {
  load_toy();
  const ShrinkRequest request{
      parse_document(kToyEvents + std::string("steps: []"), ""), "", {}, {Check::no_warn}};
  EXPECT_THROW(shrink(request, {*driver_, platform()}), std::invalid_argument);
}

TEST_F(Shrinking, FollowsAnInjectionWhosePointMovesAndNamesAHeldPmi) {
  load_linux();
  const Shrunk result = shrunk(R"(
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 50000}
events: "{branches/period=31337,name=A,time/,branch-misses}:uH,instructions:u"
steps:
  - run: {cycles: 1234, rates: {A: 1/3, branch-misses: 1/7}}
  - pmi: hold
  - overflow: A
  - read: A
    during: [{at: anywhere, do: [{count: {branch-misses: 3}}, {pmi: deliver}]}]
  - expect: {A.samples: 1}
)");
  EXPECT_EQ(part(result, "events"), "{A: {event: branches:u, period: 100}}");
  EXPECT_EQ(part(result, "steps"),
            "[{pmi: hold}, {overflow: A}, {read: A, during: [{at: {in: x86_perf_event_update, "
            "after: rdpmc}, do: [{pmi: deliver}]}]}]");
  EXPECT_EQ(part(result, "sysctl"), "absent");
  EXPECT_THAT(needs_of(result), ElementsAre("a PMI can arrive late"));
}

TEST_F(Shrinking, NamesADefaultChoiceThatAFailureNeeds) {
  load_linux();
  const Shrunk result = shrunk(R"(
cpu: {base: skylake-x, max-cpus: 8}
hardware: {threshold-pmi: on-crossing, cond-changed: set, assist-delay: 3}
events: {A: {event: "r81d0:upp", period: 100, sample: [ip, tid, addr]}}
steps: [{pmi: hold}, {count: {A: 54321}}, {pmi: deliver}, {count: {A: 17}}]
)");
  EXPECT_EQ(part(result, "cpu"), "skylake-x");
  EXPECT_EQ(part(result, "hardware"), "absent");
  EXPECT_THAT(needs_of(result),
              Contains("armed-after-full is survives, the default, and not disarms"));
}

TEST_F(Shrinking, NamesAChoiceThatHasToStay) {
  load_linux();
  const Shrunk result = shrunk(R"(
cpu: haswell
hardware: {cond-changed: set, record-status: empty}
events: {A: {event: "r81d0:up", period: 100}, B: {event: "r82d0:up", period: 100}}
steps: [{assist: A}]
)");
  EXPECT_EQ(part(result, "hardware"), "{record-status: empty}");
  EXPECT_THAT(needs_of(result), Contains("record-status is empty"));
}

TEST_F(Shrinking, DoesNotSlideIntoReadingAPageOnTheWrongCpu) {
  load_linux();
  const Shrunk result = shrunk(R"(
cpu: zen4
cpus: 2
events: {A: {event: "ref-cycles:u", cpu: 1}}
steps:
  - mmap: A
    cpu: 1
    during: [{at: {in: x86_pmu_event_idx, before: entry}, do: [{disable: A, cpu: 0}]}]
  - {rdpmc: A, cpu: 1}
)");
  EXPECT_THAT(part(result, "steps"), HasSubstr("disable: A"));
}

TEST_F(Shrinking, DoesNotSlideIntoReadingAnotherTasksPage) {
  load_linux();
  const Shrunk result = shrunk(R"(
cpu: zen4
cpus: 2
tasks: [own]
events: {A: {event: "ref-cycles:u", task: own}}
steps:
  - {switch: own, cpu: 1}
  - mmap: A
    cpu: 1
    during: [{at: {in: x86_pmu_event_idx, before: entry}, do: [{disable: A, cpu: 0}]}]
  - {rdpmc: A, cpu: 1}
)");
  EXPECT_THAT(part(result, "steps"), HasSubstr("disable: A"));
}

TEST_F(Shrinking, NamesAUserEventOnlyIfItHasToCountInTheKernel) {
  load_linux();
  const auto with_event = [this](const std::string& event) {
    return shrunk("cpu: skylake-x\nevents: {A: {period: 100000, event: " + event + R"(}}
steps:
  - count: {A: 5}
  - {read: A, during: [{at: {in: x86_perf_event_update, after: rdpmc}, do: [{overflow: A}]}]}
)");
  };
  const std::string need = "A can count inside driver code, in spite of :u";
  EXPECT_THAT(needs_of(with_event("instructions:u")), Contains(need));
  const Shrunk unaffected = with_event("branches:u");
  EXPECT_THAT(needs_of(unaffected), Not(Contains(need)));
  EXPECT_THAT(part(unaffected, "events"), HasSubstr("event: branches}"));
}

}  // namespace
}  // namespace pmusim
