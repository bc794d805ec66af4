#include <random>

#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

const std::string kTwoOverflows = PMUSIM_SOURCE_DIR "/scenarios/two-nmis-inside-read.yaml";

// Two CPUs add to one word, and closing the event complains if an addition got lost.
constexpr std::string_view kAdder = R"(#include "pmusim.h"
PMUSIM_OPTIONS({"add", "plain atomic", "How to add"});
static volatile long sum, reads;
long driver_open(struct pmusim_event* event) { event->is_read_anywhere = true; return 0; }
uint64_t driver_read(struct pmusim_event* event) {
  __atomic_add_fetch(&reads, 1, __ATOMIC_RELAXED);
  if (pmusim_option_is("add", "atomic")) __atomic_add_fetch(&sum, 1, __ATOMIC_RELAXED);
  else sum = sum + 1;
  return 0;
}
void driver_close(struct pmusim_event* event) { if (sum != reads) pmusim_warn("lost an update"); }
)";

class ExploreTest : public ProgramTest {
 protected:
  std::string adder(std::string_view more = "") const {
    write("adder.c", kAdder);
    return write("adder.yaml",
                 fmt::format("cpu: zen4\ncpus: 2\ndriver: adder.c\n"
                             "events: {{A: {{event: cycles, start: disabled}}}}\n"
                             "steps: [{{parallel: {{0: [{{read: A}}], 1: [{{read: A}}]}}}}]\n{}",
                             more));
  }

  std::string endless() const {
    return write(
        "endless.yaml",
        sampling_scenario("  - &read {read: A, during: [{at: anywhere, do: [{nmi: other}]}]}\n"
                          "  - *read\n  - *read\n  - *read\n  - *read\n  - *read\n"));
  }

  static json::value timeless(json::value result) {
    result.as_object().erase("seconds");
    return result;
  }

  std::string shard(int status, Words arguments, const std::string& share) const {
    arguments.insert(arguments.end(), {"--shard", share});
    return write(share.substr(0, 1) + ".json", json::serialize(object(status, arguments)) + '\n');
  }
};

TEST_F(ExploreTest, APassSaysWhatItCovered) {
  const CommandResult result = pmusim({"explore", kNmiInsideRead});
  EXPECT_THAT(result, ExitsWith(0));
  EXPECT_THAT(result.errors, ContainsRegex("about [0-9]+ schedules"));
  EXPECT_THAT(unwrapped(result.output),
              AllOf(ContainsRegex("search: exhausted: [0-9]+ schedules, 0 failing"),
                    HasSubstr("at every point"), HasSubstr("lines"), Not(HasSubstr("bounded"))));

  const json::value every = object(0, {"explore", kNmiInsideRead});
  EXPECT_EQ(every.at("complete"), true);
  EXPECT_EQ(every.at("schedules"), object(0, {"run", kNmiInsideRead}).at("schedules"));
  EXPECT_EQ(every.at("schedules"), every.at("estimate"));
}

TEST_F(ExploreTest, APeriodMayBeInForceBeforeItsCallReturns) {
  EXPECT_THAT(pmusim({"explore", PMUSIM_SOURCE_DIR "/scenarios/smp/period-calls-overlap.yaml"}),
              ExitsWith(0));
}

TEST_F(ExploreTest, ATickWaitsForAnIpiThatCameDuringAnotherCpusTimer) {
  const std::string file = write("tick.yaml", R"(cpu: zen3
cpus: 3
events:
  B: {event: "ibs_fetch/swfilt=1/u", freq: 1000, sample: [read], task: main}
  E: {event: "ibs_fetch/swfilt=1/u", freq: 1000}
steps:
  - count: {B: 5e6}
  - {switch: main, cpu: 2}
  - parallel:
      1: [{count: {E: 1}}, {read: B}]
      2: [{run: {cycles: 1}}]
)");
  EXPECT_THAT(pmusim({"explore", file}), ExitsWith(0));
}

TEST_F(ExploreTest, APassNamesTheLinesOfAPatchThatNeverRan) {
  const CommandResult result = pmusim({"explore", kNmiInsideRead, "--patch",
                                       PMUSIM_SOURCE_DIR "/scenarios/undo/amd-late-nmi.cocci"});
  EXPECT_THAT(result, ExitsWith(0));
  EXPECT_THAT(unwrapped(result.output), HasSubstr("never ran: arch/x86/events/amd/core.c"));
}

TEST_F(ExploreTest, ALoopIsTriedAtEveryHitUnlessItsEndsAreAskedFor) {
  const std::string file = write("loop.yaml", R"(cpu: icelake-x
events: {A: {event: "branches:upp", period: 100}}
steps:
  - count: {A: 1050}
  - {read: A, during: [{at: anywhere, do: [{nmi: other}]}]}
)");
  EXPECT_LT(2 * number_at(object(0, {"explore", file, "--hits", "ends"}), "/schedules"),
            number_at(object(0, {"explore", file}), "/schedules"));
}

TEST_F(ExploreTest, ARaceInTheMiddleOfALoopIsFoundAndABoundThatHidesItIsTold) {
  write("group.yaml", R"(cpu: icelake-x
events:
  A: {event: "branches:u", period: 1000, sample: [ip, read]}
  B: {event: "branch-misses:u", group: A}
  C: {event: "cache-misses:u", period: 1000, group: A}
  D: {event: "cache-references:u", group: A}
  E: {event: "r81d0:u", group: A}
steps:
  - count: {C: 600}
  - {read: A, during: [{at: anywhere, do: [{overflow: C}]}]}
)");
  Words search = {"explore", "group.yaml", "--patch", kNoCompareAndSwap};
  EXPECT_THAT(checks_failed(object(1, search)), Contains("exact"));
  search.insert(search.end(), {"--hits", "ends"});
  EXPECT_THAT(lines_in(pmusim(search).output).at(1), HasSubstr("bounded by `hits: ends`"));
  const CommandResult merged = pmusim({"merge", shard(0, search, "1/1")});
  EXPECT_THAT(lines_in(merged.output).at(1), HasSubstr("bounded by `hits: ends`"));
}

TEST_F(ExploreTest, TheSearchIsAsDeepAsAStoredSchedule) {
  const std::string file = adder(
      "schedule: {image: x, switches: [{cpu: 0, point: 2, to: 1}, "
      "{cpu: 1, point: 2, to: 0}, {cpu: 0, point: 3, to: 1}]}\n");
  EXPECT_EQ(object(1, {"explore", file}).at_pointer("/bounds/preemptions"), 3);
}

TEST_F(ExploreTest, AKeyThatIsNotSearchedIsNoted) {
  const std::string file = write(
      "keys.yaml",
      sampling_scenario("  - read: A\nexplore: {hardware: {pmi-skid: [9]}, preemptions: 1}\n"));
  const std::string unsearched = "`explore` (hardware, preemptions) was not searched";
  EXPECT_THAT(unwrapped(pmusim({"run", file}).output), HasSubstr(unsearched));
  for (const Words& command :
       {Words{"run", file}, Words{"test", file}, Words{"diff", file, "--no-patch"}}) {
    EXPECT_THAT(text_at(object(0, command), "/notes/0"), HasSubstr(unsearched));
  }
  EXPECT_THAT(json::serialize(object(0, {"explore", file, "--hits", "all"}).at("notes")),
              AllOf(HasSubstr("`preemptions` has no effect"), HasSubstr("`hits` has no effect"),
                    HasSubstr("own pmi-skid=0"), Not(HasSubstr("not searched"))));
}

TEST_F(ExploreTest, OnlyAllShardsTogetherCanTellThatAnInjectionDidNothing) {
  const auto merged = [&](const std::string& step) {
    const Words search = {
        "explore", write("idle.yaml", sampling_scenario(
                                          fmt::format("  - disable: A\n  - {{{}: A, during: [{{at: "
                                                      "anywhere, do: [{{overflow: A}}]}}]}}\n",
                                                      step)))};
    // The first shard has the first point alone, where the counter is still stopped.
    EXPECT_EQ(json::parse(read_file(path_of(shard(0, search, "1/9999")))).at("idle_schedules"), 1);
    return pmusim({"merge", shard(0, search, "1/2"), shard(0, search, "2/2")});
  };
  EXPECT_THAT(merged("enable"), ExitsWith(0));
  const CommandResult idle = merged("read");
  EXPECT_THAT(idle, ExitsWith(3));
  EXPECT_THAT(unwrapped(idle.output), HasSubstr("did nothing at every point"));

  // As the first release wrote them.
  for (const char* file : {"1.json", "2.json"}) {
    json::object result = json::parse(read_file(path_of(file))).as_object();
    result.erase("injections");
    write(file, json::serialize(result));
  }
  EXPECT_THAT(pmusim({"merge", "1.json", "2.json"}), ExitsWith(3));
  object(3, {"explore", "idle.yaml", "--state", "state"});
  json::value state = json::parse(read_file(path_of("state")));
  for (const char* key : {"acted", "why_idle"}) {
    EXPECT_EQ(state.at_pointer("/tallies/0/1").as_object().erase(key), 1);
  }
  write("state", json::serialize(state));
  EXPECT_THAT(text_at(object(3, {"explore", "idle.yaml", "--state", "state"}), "/reason"),
              HasSubstr("did nothing"));
}

TEST_F(ExploreTest, AStateOfABoundedSearchGoesOnOnlyWithItsBound) {
  const Words search = {"explore", kNmiInsideRead, "--state", "state", "--hits", "ends"};
  object(0, search);
  const CommandResult unbounded = pmusim({"explore", kNmiInsideRead, "--state", "state"});
  EXPECT_THAT(unbounded, ExitsWith(2));
  EXPECT_THAT(unbounded.errors, HasSubstr("another search"));
  EXPECT_THAT(pmusim(search).errors, HasSubstr("resuming"));
}

TEST_F(ExploreTest, SkippingIdleInjectionsChangesNoResult) {
  // A second step that does nothing keeps an injection from being taken for idle.
  const auto scenario = [&](const std::string& name, std::string_view more) {
    return write(name,
                 sampling_scenario(fmt::format(
                     "  - read: A\n    during:\n"
                     "      - {{at: {{in: perf_read, before: entry}}, do: [{{overflow: A}}]}}\n"
                     "      - {{at: anywhere, do: [{{overflow: A}}{}]}}\n  - count: {{A: 1}}\n",
                     more)));
  };
  const json::value skipping = object(1, {"explore", scenario("a.yaml", "")});
  const json::value running = object(1, {"explore", scenario("b.yaml", ", {count: {A: 0}}")});
  EXPECT_GT(number_at(skipping, "/idle_schedules"), 100);
  EXPECT_EQ(running.at("idle_schedules"), 0);
  for (const char* key : {"schedules", "failing_schedules", "violations", "notes"}) {
    EXPECT_EQ(skipping.at(key), running.at(key)) << key;
  }
}

TEST_F(ExploreTest, CuttingSchedulesChangesNoResult) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): it has to be repeatable
  const auto among = [&](const Words& words) { return words[random() % words.size()]; };
  const Words injected = {"{overflow: A}", "{overflow: B}", "{nmi: other}", "{count: {A: 999}}"};
  std::int64_t cut = 0;
  std::int64_t failing = 0;
  for (unsigned round = 0; round < 8; ++round) {
    const std::string cpu = among({"skylake-x", "zen4", "haswell"});
    const std::string hardware = among({"", "masked-pmi: held", "", "pmi-skid: 30"});
    const std::string host = among({"read: A", "reset: A", "rdpmc: A"});
    const std::string first = among(injected);
    const std::string second = round % 2 == 0 ? first : among(injected);
    const std::string text = fmt::format(
        "cpu: {}\nhardware: {{{}}}\nevents:\n  A: {{event: 'branches:u', period: 1000}}\n"
        "  B: {{event: 'branch-misses:u', period: 700}}\nsteps:\n  - count: {{A: 600}}\n"
        "  - {{{}, during: [{{at: anywhere, do: [{}]}}, {{at: anywhere, do: [{}]}}]}}\n"
        "  - count: {{A: 1500}}\n",
        cpu, hardware, host, first, second);
    SCOPED_TRACE(text);
    const auto search = [&](const std::string& points) {
      return json::parse(
          pmusim({"explore", write("s.yaml", text), "--all", "--json", "--points", points}).output);
    };
    const json::value cutting = search("conflicts");
    const json::value brute = search("all");
    EXPECT_EQ(brute.at("cut_schedules"), 0);
    for (const char* key : {"verdict", "schedules", "failing_schedules", "idle_schedules",
                            "violations", "injections", "coverage"}) {
      EXPECT_EQ(cutting.at(key), brute.at(key)) << key;
    }
    cut += cutting.at("cut_schedules").as_int64();
    failing += cutting.at("failing_schedules").as_int64();
  }
  EXPECT_GT(cut, 10'000);
  EXPECT_GT(failing, 0);
}

TEST_F(ExploreTest, ThreeEqualInjectionsAreCountedInEveryOrder) {
  write("adder.c", kAdder);
  const std::string file =
      write("s.yaml",
            "cpu: zen4\ndriver: adder.c\nevents: {A: {event: branches, start: disabled}}\nsteps:\n"
            "  - {read: A, during: [&hold {at: anywhere, do: [{count: {A: 1}}]}, *hold, *hold]}\n");
  const json::value cutting = json::parse(pmusim({"explore", file, "--json"}).output);
  const json::value brute =
      json::parse(pmusim({"explore", file, "--json", "--points", "all"}).output);
  EXPECT_EQ(cutting.at("schedules"), brute.at("schedules"));
  EXPECT_GT(number_at(cutting, "/cut_schedules"), number_at(brute, "/schedules") * 3 / 4);
}

TEST_F(ExploreTest, AFailureIsWrittenAsAScenarioForRun) {
  const json::value found =
      object(1, {"explore", kNmiInsideRead, "--patch", kNoCompareAndSwap, "--out", "out.yaml"});
  EXPECT_EQ(found.at("complete"), true);
  EXPECT_THAT(checks_failed(found), Contains("exact"));
  EXPECT_EQ(text_at(found, "/findings/0/scenario"), read_file(path_of("out.yaml")));
  EXPECT_THAT(read_file(path_of("out.yaml")), Not(HasSubstr("at: anywhere")));
  EXPECT_THAT(checks_failed(object(1, {"run", "out.yaml"})), Contains("exact"));

  const json::value first =
      object(1, {"explore", kNmiInsideRead, "--patch", kNoCompareAndSwap, "--first"});
  EXPECT_EQ(first.at("complete"), false);
  EXPECT_EQ(first.at("failing_schedules"), 1);
}

TEST_F(ExploreTest, AnOutThatCannotBeIsRefusedBeforeTheSearch) {
  const std::string file = adder();
  for (const auto& [out, message] :
       {std::pair("absent/out.yaml", "cannot write"), std::pair("./adder.yaml", "would overwrite"),
        std::pair("state", "both --out and --state")}) {
    const CommandResult result = pmusim({"explore", file, "--out", out, "--state", "state"});
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, AllOf(HasSubstr(message), Not(HasSubstr("to search"))));
  }
  EXPECT_THAT(pmusim({"explore", file, "--out", write("old.yaml", "")}), ExitsWith(1));
  EXPECT_THAT(read_file(path_of("old.yaml")), HasSubstr("steps:"));
}

TEST_F(ExploreTest, AScenarioMayComeThroughAPipeOrHaveAnyName) {
  const std::string file = write("caf\xe9.yaml", sampling_scenario("  - read: A\n"));
  EXPECT_EQ(object(0, {"explore", file}).at("file"), "caf\\xe9.yaml");
  EXPECT_THAT(run_command(scripted(R"(cat caf*.yaml | "$@")", {"explore", "/dev/stdin"})),
              ExitsWith(0));
}

TEST_F(ExploreTest, LanesRaceOnlyWithAPreemption) {
  const std::string file = adder();
  EXPECT_THAT(pmusim({"run", file}), ExitsWith(0));
  EXPECT_EQ(object(0, {"explore", file, "--preemptions", "0"}).at("schedules"), 2);
  EXPECT_THAT(checks_failed(object(1, {"explore", file, "--out", "out.yaml"})),
              ElementsAre("no-warn"));
  EXPECT_THAT(checks_failed(object(1, {"run", "out.yaml"})), ElementsAre("no-warn"));
}

TEST_F(ExploreTest, LinuxSurvivesAReadBesideADisableAtAnyPoint) {
  const std::string file = write("smp.yaml", R"(cpu: zen4
cpus: 2
events: {A: "branches:u"}
steps:
  - count: {A: 5}
  - parallel: {0: [{read: A}], 1: [{disable: A}]}
explore: {preemptions: 1}
)");
  const json::value reduced = object(0, {"explore", file});
  EXPECT_EQ(reduced.at_pointer("/bounds/preemptions"), 1);
  EXPECT_LT(number_at(reduced, "/schedules"),
            number_at(object(0, {"explore", file, "--switches", "all"}), "/schedules"));
}

TEST_F(ExploreTest, ALanesOverflowWaitsForTheInterruptThatHasItsCounterStopped) {
  const std::string file = write("ipi.yaml", R"(cpu: skylake-x
cpus: 2
events: {A: {event: "branches:u", period: 100}, B: {event: branch-misses, start: disabled}}
steps:
  - parallel: {1: [{enable: B}], 0: [{overflow: A}]}
  - expect: {A.samples: 1}
explore: {preemptions: 1}
)");
  EXPECT_EQ(object(0, {"explore", file}).at("complete"), true);
}

TEST_F(ExploreTest, EveryCombinationOfValuesIsTried) {
  const json::value result = object(
      1, {"explore", adder("explore: {hardware: {pmi-skid: [0, 9]}, options: {add: all}}\n")});
  Words failing;
  for (const json::value& variant : result.at("variants").as_array()) {
    if (variant.at("failing_schedules") != 0) {
      failing.push_back(text_at(variant, "/values"));
    }
  }
  EXPECT_EQ(result.at("variants").as_array().size(), 4);
  EXPECT_THAT(failing, ElementsAre("pmi-skid=0, add=plain", "pmi-skid=9, add=plain"));
}

TEST_F(ExploreTest, AMistakeUnderExploreNamesItsPlace) {
  const std::string many =
      "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22]";
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"{hardware: {pmi-skd: [0]}}", "did you mean 'pmi-skid'"},
           {"{hardware: {pmi-skid: all}}", "list the values"},
           {"{hardware: {pmi-skid: []}}", "is empty"},
           {"{options: {add: [atomc]}}", "did you mean 'atomic'"},
           {"{preemptions: 17}", "limit of 16"},
           {"{hits: al}", "did you mean 'all'"},
           {"{time: soon}", "not a time"},
           {fmt::format("{{hardware: {{pmi-skid: {0}, assist-delay: {0}, mbm-start: {0}}}}}", many),
            "limit of 10000"}}) {
    const CommandResult result = pmusim({"explore", adder("explore: " + keys + '\n')});
    EXPECT_THAT(result, ExitsWith(2));
    EXPECT_THAT(result.errors, AllOf(HasSubstr("adder.yaml:6:"), HasSubstr(message)));
  }
  EXPECT_THAT(pmusim({"explore", adder(), "--shard", "0/2"}).errors, HasSubstr("K from 1 to N"));
}

TEST_F(ExploreTest, AnInjectionThatCannotBeReachedIsInconclusive) {
  const json::value result = object(
      3, {"explore",
          write("none.yaml", sampling_scenario("  - {count: {A: 1}, during: [{at: anywhere, do: "
                                               "[{nmi: other}]}]}\n"))});
  EXPECT_THAT(text_at(result, "/reason"), HasSubstr("never reached"));
}

TEST_F(ExploreTest, ABudgetIsExactAndNeverAPass) {
  const json::value result = object(3, {"explore", kTwoOverflows, "--schedules", "777"});
  EXPECT_EQ(result.at("verdict"), "inconclusive");
  EXPECT_EQ(result.at("schedules"), 777);
  EXPECT_EQ(result.at("complete"), false);
  EXPECT_EQ(result.at("ending"), "out of budget");
  EXPECT_EQ(object(3, {"explore", endless(), "--time", "10ms"}).at("ending"), "out of budget");
}

TEST_F(ExploreTest, TheResultDependsOnNeitherJobsNorPauses) {
  const json::value whole = timeless(object(0, {"explore", kTwoOverflows, "--jobs", "1"}));
  EXPECT_EQ(timeless(object(0, {"explore", kTwoOverflows, "--jobs", "3"})), whole);

  object(3, {"explore", kTwoOverflows, "--schedules", "3000", "--state", "state"});
  EXPECT_GT(
      number_at(object(3, {"explore", kTwoOverflows, "--schedules", "3000", "--state", "state"}),
                "/schedules"),
      5000);
  EXPECT_EQ(timeless(object(0, {"explore", kTwoOverflows, "--state", "state"})), whole);
}

TEST_F(ExploreTest, AStateOfAnotherSearchIsRefusedAndKept) {
  object(0, {"explore", kNmiInsideRead, "--state", "state"});
  const std::string state = read_file(path_of("state"));
  const CommandResult other = pmusim({"explore", kTwoOverflows, "--state", "state"});
  EXPECT_THAT(other, ExitsWith(2));
  EXPECT_THAT(other.errors, HasSubstr("another search"));
  EXPECT_EQ(read_file(path_of("state")), state);
  EXPECT_THAT(pmusim({"explore", kNmiInsideRead, "--state", write("notes", "mine")}).errors,
              HasSubstr("not a state file"));
}

TEST_F(ExploreTest, ASignalEndsTheSearchInOrder) {
  // The state file has a time once the search is under way.
  const CommandResult result = run_command(scripted(
      R"("$@" & until grep -qs '"seconds":[1-9]' state; do sleep 0.05; done; kill -TERM $!; wait $!)",
      {"explore", endless(), "--state", "state", "--json"}));
  EXPECT_THAT(result, ExitsWith(3));
  EXPECT_EQ(json::parse(result.output).at("ending"), "interrupted");
  EXPECT_THAT(result.errors, HasSubstr("the same command goes on"));
}

TEST_F(ExploreTest, AStoredScheduleHoldsForItsImageAlone) {
  const std::string image = text_at(object(0, {"driver", "build"}), "/hash");
  const auto stored = [&](const std::string& schedule) {
    return write("stored.yaml", read_file(kNmiInsideRead) + "schedule: " + schedule + '\n');
  };
  const json::value one = object(0, {"run", stored("{image: '" + image + "', points: [30]}")});
  EXPECT_EQ(one.at("nmis"), 1);
  EXPECT_FALSE(one.as_object().contains("schedules"));
  EXPECT_THAT(text_at(object(3, {"run", "stored.yaml", "--patch", kNoEarlyDrain}), "/reason"),
              HasSubstr("recorded on the image " + image));
  EXPECT_THAT(pmusim({"run", stored("{image: x, points: [1, 2]}")}).errors,
              HasSubstr("one point for each"));
}

TEST_F(ExploreTest, AStoredScheduleThatStillFailsOnAnotherImageIsAFailure) {
  const std::string file = write(
      "stored.yaml",
      sampling_scenario("  - {read: A, during: [{at: anywhere, do: [{overflow: A}]}]}\n"
                        "  - expect: {A.samples: 7}\nschedule: {image: another, points: [30]}\n"));
  EXPECT_THAT(checks_failed(object(1, {"run", file})), ElementsAre("expect"));
}

TEST_F(ExploreTest, ShardsAddUpToTheWhole) {
  const Words search = {"explore", kNmiInsideRead, "--hits", "all"};
  const json::value whole = object(0, search);
  const json::value merged = object(0, {"merge", shard(0, search, "1/3"), shard(0, search, "2/3"),
                                        shard(0, search, "3/3"), "1.json"});
  EXPECT_EQ(merged.at("complete"), true);
  EXPECT_EQ(merged.at("schedules"), whole.at("schedules"));
  EXPECT_EQ(merged.at("coverage"), whole.at("coverage"));
}

TEST_F(ExploreTest, ALostShardIsNeverAPass) {
  const Words search = {"explore", kNmiInsideRead};
  const std::string first = shard(0, search, "1/2");
  const std::string second = read_file(path_of(shard(0, search, "2/2")));
  for (const std::string& lost : {first, std::string("absent.json"), write("empty.json", ""),
                                  write("half.json", second.substr(0, 99))}) {
    const json::value merged = object(3, {"merge", first, lost});
    EXPECT_EQ(merged.at_pointer("/shards/lost"), json::array{2});
    EXPECT_EQ(merged.at("complete"), false);
  }
  EXPECT_THAT(unwrapped(pmusim({"merge", first}).output),
              AllOf(StartsWith("INCONCLUSIVE"), HasSubstr("no result for 2")));
  EXPECT_THAT(pmusim({"merge", "empty.json"}), ExitsWith(3));

  const std::string cut = shard(3, {"explore", kNmiInsideRead, "--schedules", "5"}, "2/2");
  EXPECT_EQ(object(3, {"merge", first, cut}).at_pointer("/shards/unfinished"), json::array{2});
}

TEST_F(ExploreTest, ShardsDoNotHideAVariantThatNeverReachesItsAnywhere) {
  // With the skid, the NMI comes after the step.
  const Words search = {
      "explore",
      write("skid.yaml",
            sampling_scenario(
                "  - {count: {A: 1000}, during: [{at: anywhere, do: [{count: {A: 0}}]}]}\n"
                "explore: {hardware: {pmi-skid: [0, 500]}}\n"))};
  EXPECT_THAT(text_at(object(3, search), "/reason"), HasSubstr("with pmi-skid=500"));
  const CommandResult merged = run_command(scripted(
      R"(for k in 1 2; do "$@" --shard $k/2 --json >$k.json; done; "$1" merge 1.json 2.json)",
      search));
  EXPECT_THAT(merged, ExitsWith(3));
  EXPECT_THAT(unwrapped(merged.output), HasSubstr("with pmi-skid=500"));
}

TEST_F(ExploreTest, ASkippedShardIsInconclusive) {
  const std::string file = adder("needs: [pebs-counter-snapshots]\n");
  EXPECT_THAT(text_at(object(3, {"merge", shard(125, {"explore", file}, "1/2")}), "/reason"),
              HasSubstr("lacks pebs-counter-snapshots"));
}

TEST_F(ExploreTest, MergeRefusesWhatDoesNotBelong) {
  const std::string first = shard(0, {"explore", kNmiInsideRead}, "1/2");
  const auto refusal = [&](const std::string& file) {
    const CommandResult result = pmusim({"merge", first, file});
    EXPECT_THAT(result, ExitsWith(2));
    return result.errors;
  };
  EXPECT_THAT(refusal(shard(0, {"explore", kNmiInsideRead, "--hits", "ends"}, "2/2")),
              HasSubstr("2.json:1: this is a result of another search"));
  EXPECT_THAT(refusal(shard(0, {"explore", kNmiInsideRead}, "2/3")), HasSubstr("number of shards"));
  EXPECT_THAT(refusal(kNmiInsideRead), HasSubstr("not what `explore --json`"));
}

TEST_F(ExploreTest, AFailureSurvivesTheMergeThoughShardsAreLost) {
  const Words search = {"explore", kNmiInsideRead, "--patch", kNoCompareAndSwap};
  write("found/failure-1.yaml", "mine");
  const json::value merged = object(1, {"merge", shard(1, search, "1/2"), "--out", "found"});
  EXPECT_EQ(merged.at_pointer("/shards/lost"), json::array{2});
  EXPECT_THAT(pmusim({"run", "found/failure-2.yaml"}), ExitsWith(1));
  EXPECT_EQ(read_file(path_of("found/failure-1.yaml")), "mine");
  object(1, {"merge", "1.json", "--out", "found"});
  EXPECT_FALSE(fs::exists(path_of("found/failure-3.yaml")));
}

}  // namespace
}  // namespace pmusim
