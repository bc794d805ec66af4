#include "harness/search/recheck/recheck.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/kernels/builder.h"
#include "harness/search/recheck/blame.h"
#include "harness/search/recheck/wording.h"

namespace pmusim::recheck {
namespace {

DriverFiles files_of(const std::string& undo_edit = "") {
  kernels::Request request;
  if (!undo_edit.empty()) {
    request.patches = {fmt::format("{}/scenarios/undo/{}.cocci", PMUSIM_SOURCE_DIR, undo_edit)};
  }
  const kernels::BuiltImage built = kernels::build(request);
  return {built.elf, built.sources, built.event_lists, built.hash};
}

// A process that has run a driver can start no other, so each test runs its own in a worker.
template <typename Work>
auto on_image(const DriverFiles& files, const Work& work) {
  return in_worker("test", [&] {
    Driver driver(files);
    model::Platform platform(1);
    return work(Testbed{driver, platform});
  });
}

std::optional<Failure> failure_of(const std::string& yaml, const Testbed& testbed) {
  const Outcome outcome = Runner(parse_document(yaml, "test"), {}, testbed).run();
  if (outcome.violations.empty()) {
    return std::nullopt;
  }
  return Failure{{yaml, {}, outcome.schedule}, outcome.violations.front()};
}

// The stock kernel loses B's PMI if it comes between two of the handler's last instructions.
constexpr const char* kLateAck = R"(
cpu: skylake-x
events: {A: {event: "branches:u", period: 1000}, B: {event: branch-misses, period: 1000}}
steps:
  - overflow: A
    during: [{at: {in: intel_pmu_handle_irq, after: wrmsr GLOBAL_CTRL, hit: 2}, do: [{overflow: B}]}]
  - count: {B: 10}
)";

std::string late_ack_by_luck(unsigned period) {
  return fmt::format(R"(
cpu: skylake-x
events:
  A: {{event: "branches:u", period: 1000}}
  B: {{event: "instructions:k", period: {}}}
steps: [{{reset: B}}, {{overflow: A}}, {{count: {{B: 10}}}}]
)",
                     period);
}

constexpr const char* kNmiInsideRead = R"(
cpu: skylake-x
events: {A: {event: "branches:u", period: 1000}}
steps:
  - count: {A: 600}
  - read: A
  - {read: A, during: [{at: anywhere, do: [{overflow: A}]}]}
  - read: A
)";

TEST(Recheck, AStallDoesNotMoveTheTruthOfASnapshot) {
  const std::string yaml = R"(
cpu: lunarlake
events: {A: {event: "instructions:p", period: 200, sample: [read]}}
steps: [{count: {A: 400}}, {read: A}]
)";
  const auto failures = on_image(files_of(), [&](const Testbed& testbed) {
    Runner runner(parse_document(yaml, "test"), {}, testbed);
    std::vector<std::string> messages;
    for (std::uint32_t pace = 0; pace < 24; ++pace) {
      for (const Violation& violation : runner.attempt({}, {.pace = pace}).violations) {
        if (violation.check == Check::sample_fields) {
          messages.push_back(violation.message);
        }
      }
    }
    return messages;
  });
  EXPECT_THAT(failures, testing::IsEmpty());
}

TEST(Recheck, ABugIsFoundAgainThoughItsPointHasMoved) {
  const auto answers = on_image(files_of(), [](const Testbed& testbed) {
    const Failure failure = failure_of(kLateAck, testbed).value();
    const auto search = [&](std::uint64_t earlier, Depth depth) {
      Query query{make_portable(failure.run, testbed), wording_of(failure.violation), depth};
      query.portable.run.schedule.points[0] -= earlier;
      return search_for(query, testbed).is_found;
    };
    return std::vector<int>{search(0, Depth::in_place), search(15, Depth::in_place),
                            search(15, Depth::nearby), search(90, Depth::nearby),
                            search(90, Depth::every_point)};
  });
  EXPECT_THAT(answers, testing::ElementsAre(true, false, true, false, true));
}

TEST(Recheck, ABugOfTimingIsFoundAgainAtAnotherPace) {
  const auto [robustness, in_place, thorough] = on_image(files_of(), [](const Testbed& testbed) {
    unsigned period = 500;
    std::optional<Failure> failure;
    while (period > 60 && !failure) {
      failure = failure_of(late_ack_by_luck(--period), testbed);
    }
    const std::string wording = wording_of(failure.value().violation);
    const PortableRun missing = make_portable({late_ack_by_luck(period + 20)}, testbed);
    return std::tuple(robustness_of(failure->run, wording, testbed),
                      search_for({missing, wording, Depth::in_place}, testbed).is_found,
                      search_for({missing, wording, Depth::thorough, true}, testbed).is_found);
  });
  EXPECT_NE(robustness, Robustness::robust);
  EXPECT_FALSE(in_place);
  EXPECT_TRUE(thorough);
}

TEST(Recheck, AThoroughSearchTakesEventsInPerfsOwnSyntax) {
  EXPECT_FALSE(on_image(files_of(), [](const Testbed& testbed) {
    const recheck::Run run{
        "{cpu: skylake-x, events: '{cycles,branches}', steps: [{run: {cycles: 10}}]}"};
    const Query query{
        .portable = make_portable(run, testbed), .wording = "none", .depth = Depth::thorough};
    return search_for(query, testbed, {}).is_found;
  }));
}

TEST(Recheck, AFixCuresAFailureOnlyIfTheRaceIsStillReached) {
  Query query = on_image(files_of("update-compare-and-swap"), [](const Testbed& testbed) {
    const Failure failure = failure_of(kNmiInsideRead, testbed).value();
    return Query{make_portable(failure.run, testbed), wording_of(failure.violation)};
  });
  const auto search = [&](const Testbed& testbed) { return search_for(query, testbed); };
  EXPECT_TRUE(on_image(files_of(), search).is_cured());

  // This stands for a kernel on which the counter no longer runs during the call.
  std::string& yaml = query.portable.run.yaml;
  yaml.insert(yaml.find("{read: A, during"), "{disable: A}, ");
  const Answer idle = on_image(files_of(), search);
  EXPECT_FALSE(idle.is_found);
  EXPECT_FALSE(idle.is_cured());
}

TEST(Recheck, ARunThatStopsOrIsNotValidCuresNothing) {
  const auto [stopped, invalid] = on_image(files_of(), [](const Testbed& testbed) {
    const std::string unmodelled = R"(
cpu: zen4
events: {A: {event: "branches:u", period: 10, sample: [code_page_size]}}
steps: [{overflow: A}]
)";
    return std::pair(search_for({{{unmodelled}}, "", Depth::in_place}, testbed),
                     search_for({{{"{cpu: zen4, steps: [{read: X}]}"}}}, testbed));
  });
  EXPECT_NE(unmodelled_in(stopped.stop), "");
  EXPECT_FALSE(stopped.is_cured());
  EXPECT_TRUE(invalid.is_refused);
}

TEST(Recheck, ASearchThatRunsOutOfTimeGivesNoAnswer) {
  EXPECT_TRUE(on_image(files_of(), [](const Testbed& testbed) {
    try {
      search_for({make_portable({kNmiInsideRead, {}, {{5}}}, testbed), "none"}, testbed,
                 [] { return true; });
      return false;
    } catch (const OutOfTime&) {
      return true;
    }
  }));
}

TEST(Blames, ThePatchGetsItsOwnBugAndNotTheBases) {
  const DriverFiles stock = files_of();
  const DriverFiles patched = files_of("update-compare-and-swap");
  const auto [own, old, steps] = in_worker("test", [&] {
    OtherKernel base(stock, 1);
    Driver driver(patched);
    model::Platform platform(1);
    const Testbed testbed{driver, platform};
    Blame blame(testbed, base, {}, {});
    const Blame::Verdict verdict = blame.judge(failure_of(kNmiInsideRead, testbed).value());
    return std::tuple(verdict.ruling, blame.glance(failure_of(kLateAck, testbed).value()),
                      verdict.shrunk.steps);
  });
  EXPECT_EQ(own, Ruling::new_failure);
  EXPECT_LE(steps, 5);
  EXPECT_EQ(old, Ruling::old);
}

TEST(Blames, ABackportIsNotBlamedForWhatTheReleaseHasToo) {
  const DriverFiles stock = files_of();
  const DriverFiles patched = files_of("update-compare-and-swap");
  const auto ruling_beside = [&](const DriverFiles& released) {
    return in_worker("test", [&] {
      OtherKernel base(stock, 1);
      OtherKernel release(released, 1);
      Driver driver(patched);
      model::Platform platform(1);
      const Testbed testbed{driver, platform};
      return Blame(testbed, base, {}, {}, {true, &release})
          .glance(failure_of(kNmiInsideRead, testbed).value());
    });
  };
  EXPECT_EQ(ruling_beside(patched), Ruling::exposed);
  EXPECT_EQ(ruling_beside(stock), Ruling::new_failure);
}

}  // namespace
}  // namespace pmusim::recheck
