#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/json/value.hpp>

#include "harness/kernels/builder.h"
#include "harness/run/runner.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/nodes.h"
#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/known_findings.h"
#include "harness/support/files.h"

namespace pmusim::causes {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

fs::path library(const std::string& path) {
  return fs::path(PMUSIM_SOURCE_DIR) / "scenarios" / path;
}

model::Platform& platform() {
  static model::Platform only(16);
  return only;
}

DriverFiles linux_with(const std::vector<fs::path>& patches = {}) {
  const kernels::BuiltImage built = kernels::build({.patches = patches});
  return {built.elf, built.sources, built.event_lists, built.hash};
}

KnownFindings studied(const std::vector<fs::path>& folders = {}) {
  KnownFindings known(folders);
  Driver driver(linux_with());
  known.study({driver, platform()});
  return known;
}

// Leaves out the findings that a newer point release has fixed.
std::vector<KnownFindings::Example> unfixed(const KnownFindings& known) {
  const std::string release = kernels::build({}).release;
  std::vector<KnownFindings::Example> examples = known.examples();
  std::erase_if(examples, [&](const KnownFindings::Example& example) {
    return !example.cause &&
           read_scenario(example.document, example.file).seen_on.value_or(release) != release;
  });
  return examples;
}

bool is_fixed(const KnownFindings& known, const std::string& finding) {
  return std::ranges::none_of(known.examples(), [&](const KnownFindings::Example& example) {
    return example.name == finding && example.cause;
  });
}

std::optional<Cause> cause_of(const Node& document, Driver& driver,
                              const fs::path& file = "x.yaml") {
  const Schedule schedule = Runner(document, file, {driver, platform()}).run().schedule;
  return diagnose({document, file, schedule}, {driver, platform()});
}

// The two ways to a baseline without its sign are one bug, which one rule fixes.
std::string bug_of(const std::string& finding) {
  return finding == "rdpmc-after-reset" ? "rdpmc-after-read" : finding;
}

TEST(KnownFindings, AreDistinctAndEachKnowsItself) {
  const KnownFindings known = studied();
  ASSERT_GT(known.examples().size(), 31);
  for (const KnownFindings::Example& example : unfixed(known)) {
    ASSERT_TRUE(example.cause) << example.name;
    EXPECT_EQ(known.name_of(*example.cause), bug_of(example.name)) << example.cause->description();
    for (const KnownFindings::Example& other : known.examples()) {
      EXPECT_TRUE(bug_of(other.name) == bug_of(example.name) || other.cause != example.cause)
          << example.name << " and " << other.name;
    }
  }
}

// One that is known by its symptom alone would hide every new bug with that symptom.
TEST(KnownFindings, AreKnownByWhatMetTheEvent) {
  const KnownFindings known = studied();
  for (const KnownFindings::Example& example : unfixed(known)) {
    EXPECT_FALSE(std::ranges::all_of(example.cause.value().circumstances, is_bystander))
        << example.name << ": " << example.cause->description();
  }
}

TEST(KnownFindings, AreKnownOnOtherProcessors) {
  const KnownFindings known = studied();
  Driver driver(linux_with());
  std::size_t failures = 0;
  std::size_t recognised = 0;
  for (const KnownFindings::Example& example : unfixed(known)) {
    for (const std::string& profile : builtin_profiles()) {
      Node document = example.document;
      if (document.require("cpu").text == profile) {
        continue;
      }
      shrinking::put(document, "cpu", shrinking::scalar_node(profile));
      try {
        // On another processor, a scenario can meet another bug.
        if (const auto cause = cause_of(document, driver);
            cause && cause->fault == example.cause->fault) {
          ++failures;
          recognised += known.name_of(*cause) == bug_of(example.name) ? 1 : 0;
        }
      } catch (const InputError&) {
        continue;  // it names what this processor lacks
      }
    }
  }
  RecordProperty("failures", failures);
  RecordProperty("recognised", recognised);
  EXPECT_GT(failures, 150);
  EXPECT_GE(recognised * 100, failures * 90);
}

struct Variation {
  const char* finding;
  const char* fix;
  const char* scenario;
};

// Each has other steps, and most another symptom, than its finding's scenario.
constexpr Variation kVariations[] = {
    {"rdpmc-after-read", "page-offset-sign",
     "{cpu: zen4, events: {A: {event: 'branches:u', freq: 1000}}, steps: [{tick: 1}, {rdpmc: A}]}"},
    {"arch-pebs-read", "read-after-drain",
     "{cpu: pantherlake, events: {A: {event: 'r82d0:up', period: 100}}, steps: [{count: {A: 1}}, "
     "{reset: A}]}"},
    {"two-auto-reload-events", "read-after-drain",
     "{cpu: skylake-x, events: {A: {event: 'r81d0:up', period: 100}, B: {event: 'r82d0:up', "
     "period: 100}},"
     " steps: [{count: {B: 7}}, {assist: A}, {reset: B}]}"},
    {"period-change-with-records", "drain-before-new-period",
     "{cpu: icelake-x, events: {A: {event: 'branches:up', period: 200}}, steps: [{assist: A}, "
     "{period: {A: 100}}]}"},
    {"task-clock-unthrottle", "task-clock-stale-time",
     "{cpu: zen2, events: {A: {event: task-clock, period: 100}}, steps: [{run: {cycles: 5e6}}]}"},
    {"update-aba", "update-not-atomic",
     "{cpu: zen3, events: {A: {event: 'branches:u', period: 100}}, steps: [{pmi: hold}, {overflow: "
     "A},"
     " {read: A, during: [{at: {in: x86_perf_event_update, after: rdpmc}, do: [{pmi: "
     "deliver}]}]}]}"}};

TEST(KnownFindings, AreKnownByOtherRoutesAndTheirFixesAgree) {
  const KnownFindings known = studied();
  for (const Variation& variation : kVariations) {
    SCOPED_TRACE(variation.finding);
    if (is_fixed(known, variation.finding)) {
      continue;
    }
    const Node document = parse_document(variation.scenario, "x.yaml");
    std::optional<Driver> driver(linux_with());
    const std::optional<Cause> cause = cause_of(document, *driver);
    ASSERT_TRUE(cause);
    EXPECT_EQ(known.name_of(*cause), variation.finding) << cause->description();
    driver.emplace(
        linux_with({library("findings/fixes") / (std::string(variation.fix) + ".cocci")}));
    EXPECT_FALSE(cause_of(document, *driver));
  }
}

TEST(KnownFindings, ThatNeedAChoiceAreKnownWhateverStopsTheCounter) {
  struct Route {
    const char* finding;
    const char* hardware;
    const char* steps;
  };
  constexpr Route kRoutes[] = {
      {"pebs-off-disarms", "armed-after-pebs-off: disarms",
       "{ioctl: {A: REFRESH}}, {overflow: A}, {reset: A}, {count: {A: 1}}"},
      {"stop-cancels-assist", "assist-when-stopped: cancelled, assist-delay: 900",
       "{count: {A: 101}}, {read: A}, {count: {A: 1}}"},
      {"write-leaves-pebs-armed", "armed-after-write: survives",
       "{overflow: A}, {disable: A}, {enable: A}, {assist: A}"},
      {"late-assist-count-falls", "assist-when-stopped: waits, assist-delay: 500",
       "{count: {A: 300}}, {rdpmc: A}, {overflow: A}"}};
  const KnownFindings known = studied();
  Driver driver(linux_with());
  for (const Route& route : kRoutes) {
    SCOPED_TRACE(route.finding);
    if (is_fixed(known, route.finding)) {
      continue;
    }
    const std::string text =
        std::string(
            "{cpu: icelake-x, events: {A: {event: 'branches:up', period: 100}}, hardware: {") +
        route.hardware + "}, steps: [" + route.steps + "]}";
    const std::optional<Cause> cause = cause_of(parse_document(text, "x.yaml"), driver);
    ASSERT_TRUE(cause);
    EXPECT_EQ(known.name_of(*cause), route.finding) << cause->description();
  }
}

TEST(KnownFindings, ExplainNoOtherBugOfTheCorpus) {
  const KnownFindings known = studied();
  std::set<fs::path> diagnosed;
  for (const fs::directory_entry& file : fs::directory_iterator(library("corpus"))) {
    const Node document = load_document(file);
    for (const Node& overrides : document.require("cases").items) {
      const Node undone = with_overrides(document, overrides);
      const Scenario scenario = read_scenario(undone, file);
      if (!scenario.fails || scenario.patches.empty() || scenario.kernel) {
        continue;
      }
      std::vector<fs::path> patches;
      for (const Text& patch : scenario.patches) {
        patches.emplace_back(patch.text);
      }
      Driver driver(linux_with(patches));
      const std::optional<Cause> cause = cause_of(undone, driver, file);
      ASSERT_TRUE(cause) << file;
      // In both, an NMI drains the buffer again before a drain has reset its index.
      const bool is_also_unfixed =
          file.path().stem() == "pebs-drain-reentry" && !is_fixed(known, "drain-samples-twice");
      EXPECT_EQ(known.name_of(*cause).value_or(""), is_also_unfixed ? "drain-samples-twice" : "")
          << file << cause->description();
      diagnosed.insert(file);
    }
  }
  EXPECT_EQ(diagnosed.size(), 16);
}

TEST(KnownFindings, IncludeTheUsersOwn) {
  constexpr const char* kOwn =
      "{cpu: skylake-x, events: {A: 'branches:u'}, steps: [{wrmsr: {GLOBAL_CTRL: 0}}, {count: {A: "
      "9}}], fails: no-stuck}";
  const TemporaryDirectory folder;
  write_file(folder.path() / "mine.yaml", kOwn);
  const KnownFindings built_in = studied();
  const KnownFindings known = studied({folder.path()});
  Driver driver(linux_with());
  const Cause cause = cause_of(parse_document(kOwn, "x.yaml"), driver).value();
  EXPECT_EQ(built_in.name_of(cause), std::nullopt);
  EXPECT_EQ(known.name_of(cause), "mine");

  write_file(folder.path() / "bad.yaml", "cpu: zen2\nstep: []\n");
  EXPECT_THAT([&] { KnownFindings({folder.path()}); },
              ThrowsMessage<InputError>(HasSubstr("bad.yaml:2")));
  EXPECT_THAT([&] { KnownFindings({folder.path() / "none"}); },
              ThrowsMessage<InputError>(HasSubstr("cannot read the findings")));
}

TEST(Cause, OutlastsARecompileAndJson) {
  if (is_fixed(studied(), "snapshot-records-reordered")) {
    GTEST_SKIP() << "this kernel has fixed the finding";
  }
  const Node document = load_document(library("findings/snapshot-records-reordered.yaml"));
  std::optional<Driver> driver(linux_with());
  const Cause cause = cause_of(document, *driver).value();
  EXPECT_THAT(cause.description(), HasSubstr("miscounts, given snapshots out of order"));
  EXPECT_THAT(cause.key(), testing::MatchesRegex("[a-z0-9_-]+"));
  driver.emplace(linux_with({library("undo/early-drain.cocci")}));
  EXPECT_EQ(cause_of(document, *driver).value().key(), cause.key());

  // The same check fails in the same function here.
  const Cause race = cause_of(load_document(library("abc-assist-race.yaml")), *driver).value();
  EXPECT_EQ(race.function, "intel_perf_event_update_pmc");
  EXPECT_FALSE(same_cause(race, cause));

  EXPECT_EQ(read_cause(cause_json(cause)), cause);
  EXPECT_THROW(read_cause(boost::json::object{{"fault", 1}}), InputError);
}

}  // namespace
}  // namespace pmusim::causes
