#include <set>

#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

using Races = ProgramTest;

TEST_F(Races, TheStockDriverWinsTheAssistRace) {
  const json::value outcome = object(0, {"run", kAbcRace});
  EXPECT_THAT(checks_failed(outcome), IsEmpty());
  EXPECT_EQ(number_at(outcome, "/nmis"), 1);
  EXPECT_EQ(number_at(outcome, "/events/A/count"), 5);
  EXPECT_EQ(number_at(outcome, "/events/A/truth"), 5);
}

TEST_F(Races, WithoutTheEarlyDrainOldSnapshotsAreApplied) {
  const json::value outcome = object(1, {"run", kAbcRace, "--patch", kNoEarlyDrain});
  EXPECT_EQ(number_at(outcome, "/nmis"), 2);
  EXPECT_EQ(number_at(outcome, "/events/A/count"), kCounterRange + 5);
  EXPECT_EQ(number_at(outcome, "/events/A/truth"), 5);
  for (const char* check : {"monotonic", "exact"}) {
    const json::value violation = violation_of(outcome, check);
    EXPECT_EQ(text_at(violation, "/event"), "A");
    EXPECT_EQ(number_at(violation, "/step"), 9);
    EXPECT_EQ(number_at(violation, "/count"), 7);
    EXPECT_EQ(number_at(violation, "/truth"), 5);
  }
}

TEST_F(Races, NoTaskIsSwitchedToACpuThatIsGoingOffline) {
  write("leaving.yaml",
        "cpu: zen2\ncpus: 2\nevents: {A: {event: branches, task: main}}\nsteps:\n"
        "  - offline: 1\n    during:\n"
        "      - {at: {in: perf_event_exit_cpu, before: entry}, do: [{switch: main, cpu: 1}]}\n");
  EXPECT_THAT(text_at(object(3, {"run", "leaving.yaml"}), "/reason"), HasSubstr("going offline"));
}

// With the fixes, each reset is carried out by an IPI.
TEST_F(Races, TwoCpusMayResetAnEventThatCountsOnAThird) {
  write("resets.yaml",
        "cpu: skylake-x\ncpus: 3\nevents: {A: {event: 'branches:u'}}\nexplore: {preemptions: 1}\n"
        "steps: [parallel: {0: [count: {A: 50}], 1: [reset: A], 2: [reset: A]}]\n");
  EXPECT_THAT(pmusim({"explore", "resets.yaml", "--with-fixes"}), ExitsWith(0));
}

TEST_F(Races, TheStockReadIsRightWhereverTheNmiLands) {
  const json::value outcome = object(0, {"run", kNmiInsideRead});
  EXPECT_EQ(number_at(outcome, "/events/A/count"), 1010);
  EXPECT_EQ(number_at(outcome, "/events/A/samples"), 1);
  EXPECT_GT(number_at(outcome, "/schedules"), 50);  // the exact number is the compiler's
  EXPECT_EQ(number_at(outcome, "/failing_schedules"), 0);
  EXPECT_EQ(outcome.at("complete"), true);
}

TEST_F(Races, WithoutTheCompareAndSwapAFewPointsCountTwice) {
  const json::value outcome = object(1, {"run", kNmiInsideRead, "--patch", kNoCompareAndSwap});
  EXPECT_THAT(checks_failed(outcome), Contains("exact"));
  EXPECT_EQ(number_at(outcome, "/events/A/count"), kCounterRange + 410);
  EXPECT_THAT(number_at(outcome, "/failing_schedules"), AllOf(testing::Ge(1), testing::Le(4)));
}

TEST_F(Races, ALatePmiFoolsTheStockCompareAndSwap) {
  SKIP_IF_FIXED(kUpdateAba);
  const json::value violation = violation_of(object(1, {"run", kUpdateAba}), "exact");
  EXPECT_EQ(number_at(violation, "/count"), 2000);
  EXPECT_EQ(number_at(violation, "/truth"), 1000);
  EXPECT_THAT(text_at(violation, "/where"), StartsWith("x86_perf_event_update"));
}

std::string read_with_injections(std::string_view injections) {
  return fmt::format(R"(cpu: skylake-x
cpus: 2
events:
  A: {{event: "branches:u", period: 1000, start: disabled}}
  B: {{event: "instructions:u", period: 1000}}
  P: {{event: "r81d0:upp", period: 1000, start: disabled}}
steps:
  - read: B
    during:
{})",
                     injections);
}

TEST_F(Races, AnInjectionThatDoesNothingIsInconclusive) {
  for (const char* at : {"anywhere", "{in: x86_perf_event_update, after: rdpmc}"}) {
    for (const char* steps :
         {"{overflow: A}", "{assist: P}", "{fill-pebs: {with: P, room: 1}}", "{count: {A: 5}}",
          "{pmi: deliver}", "{switch: main}", "{online: 1, cpu: 1}",
          "{overflow: A}, {expect: {A: 0}}", "{repeat: {times: 2, steps: [{overflow: A}]}}"}) {
      SCOPED_TRACE(fmt::format("{} {}", at, steps));
      write("idle.yaml",
            read_with_injections(fmt::format("      - {{at: {}, do: [{}]}}\n", at, steps)));
      EXPECT_THAT(text_at(object(3, {"run", "idle.yaml"}), "/reason"),
                  AllOf(HasSubstr("idle.yaml:10:"), HasSubstr("did nothing")));
    }
  }
}

TEST_F(Races, EachInjectionHasToActOnItsOwn) {
  const std::string acting = "      - {at: anywhere, do: [{overflow: A}, {overflow: B}]}\n";
  write("one.yaml", read_with_injections(acting));
  write("two.yaml",
        read_with_injections(
            acting + "      - {at: {in: perf_read, before: entry}, do: [{overflow: A}]}\n"));
  for (const char* command : {"run", "test", "explore"}) {
    object(0, {command, "one.yaml"});
    EXPECT_THAT(text_at(object(3, {command, "two.yaml"}), "/reason"), HasSubstr("two.yaml:11:"));
  }
}

struct AssistRace {
  std::string_view order;  // of the events in the file, which decides their counters
  std::int64_t period_a, period_b, period_c;
  std::int64_t first_snapshot, second_snapshot, after_overflow;

  std::string scenario() const {
    const std::string events[] = {
        fmt::format("A: {{event: 'branches:u', period: {}, group: B}}", period_a),
        fmt::format("B: {{event: 'r81d0:upp', period: {}, sample: [ip, read]}}", period_b),
        fmt::format("C: {{event: 'r82d0:upp', period: {}}}", period_c)};
    std::string text = "cpu: lunarlake\nevents:\n";
    for (const char name : order) {
      text += "  " + events[name - 'A'] + '\n';
    }
    return text + fmt::format(R"(steps:
  - fill-pebs: {{with: C, room: 3}}
  - count: {{A: {}}}
  - assist: B
  - count: {{A: {}, C: 1}}
  - assist: B
  - overflow: A
  - count: {{A: {}}}
  - assist: C
)",
                              first_snapshot, second_snapshot - first_snapshot, after_overflow);
  }
};

TEST_F(Races, TheAssistRaceWorksWithOtherPeriodsCountsAndOrders) {
  constexpr AssistRace kVariants[] = {{"BAC", 1000, 7, 13, 10, 900, 250},
                                      {"BCA", 9, 100, 100, 2, 6, 4},
                                      {"CBA", 4, 100, 100, 1, 3, 1},
                                      {"CBA", 100'003, 2'000'003, 50, 99'999, 100'000, 77},
                                      {"BCA", 1 << 30, 31, 1 << 20, 1, 1 << 29, 12'345}};
  for (const AssistRace& race : kVariants) {
    SCOPED_TRACE(race.scenario());
    const std::string file = write("race.yaml", race.scenario());
    const std::int64_t truth = race.period_a + race.after_overflow;

    const json::value stock = object(0, {"run", file});
    EXPECT_EQ(number_at(stock, "/nmis"), 1);
    EXPECT_EQ(number_at(stock, "/events/A/count"), truth);
    EXPECT_EQ(number_at(stock, "/events/B/samples"), 2);

    const json::value undone = object(1, {"run", file, "--patch", kNoEarlyDrain});
    EXPECT_EQ(number_at(undone, "/nmis"), 2);
    EXPECT_THAT(checks_failed(undone), IsSupersetOf({"monotonic", "exact"}));
    EXPECT_EQ(number_at(undone, "/events/A/count"), kCounterRange + truth);
    EXPECT_EQ(number_at(undone, "/events/A/truth"), truth);
  }
}

// The stale values then happen to lie in order below the fresh one, and their differences add up.
TEST_F(Races, MonotonicCatchesTheAssistRaceEvenWhereTheCountComesOutRight) {
  const std::string file = write("race.yaml", AssistRace{"BAC", 5, 100, 100, 2, 3, 4}.scenario());
  const json::value outcome = object(1, {"run", file, "--patch", kNoEarlyDrain});
  EXPECT_EQ(number_at(outcome, "/events/A/count"), 9);
  EXPECT_THAT(checks_failed(outcome), AllOf(Contains("monotonic"), Not(Contains("exact"))));
}

TEST_F(Races, RunsRepeatExactlyWhetherOrNotEveryCycleIsClocked) {
  SKIP_IF_FIXED(kUpdateAba);
  std::set<std::string> digests;
  const std::pair<int, Words> runs[] = {{0, {"run", kAbcRace}},
                                        {1, {"run", kAbcRace, "--patch", kNoEarlyDrain}},
                                        {0, {"run", kNmiInsideRead}},
                                        {1, {"run", kUpdateAba}}};
  for (const auto& run : runs) {
    SCOPED_TRACE(run.second.back());
    const auto digest_with = [&](const Words& options) {
      Words arguments = run.second;
      arguments.insert(arguments.end(), options.begin(), options.end());
      return text_at(object(run.first, arguments), "/digest");
    };
    const std::string digest = digest_with({});
    EXPECT_EQ(digest_with({"--trace", "first"}), digest);
    EXPECT_EQ(digest_with({"--trace", "second"}), digest);
    EXPECT_EQ(digest_with({"--trace", "clocked", "--tick-every-cycle"}), digest);
    const std::string trace = read_file(path_of("first"));
    EXPECT_THAT(trace, HasSubstr("wrmsr"));
    EXPECT_TRUE(read_file(path_of("second")) == trace);
    EXPECT_TRUE(read_file(path_of("clocked")) == trace);
    EXPECT_TRUE(digests.insert(digest).second) << "different runs share a digest";
  }
}

}  // namespace
}  // namespace pmusim
