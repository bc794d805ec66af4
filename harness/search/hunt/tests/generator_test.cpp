#include "harness/search/hunt/generator.h"

#include <gmock/gmock.h>

#include "harness/machine/setup.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/hunt/make_valid.h"
#include "harness/search/hunt/rivals.h"
#include "harness/search/hunt/test_case_document.h"

namespace pmusim::hunt {
namespace {

using testing::HasSubstr;
using testing::Not;

Catalog palette_of(const std::string& cpu) {
  return {parse_document(cpu, "cpu"), {}};
}

// Half are invented, and half are changed from earlier ones.
std::vector<TestCase> sketches_of(const Catalog& catalog, std::uint64_t seed, std::size_t count) {
  Random random(seed, 0);
  Generator generator(catalog, random);
  std::vector<TestCase> sketches;
  while (sketches.size() < count) {
    sketches.push_back(generator.invent());
    sketches.push_back(generator.mutate(random.among(sketches), sketches.back()));
  }
  return sketches;
}

std::string text_of(const std::string& cpu, std::uint64_t seed, std::size_t count) {
  const Catalog catalog = palette_of(cpu);
  std::string text;
  for (const TestCase& test : sketches_of(catalog, seed, count)) {
    text += one_line(document_of(test, catalog)) + '\n';
  }
  return text;
}

TEST(Generator, EveryScenarioIsValidOnEveryProcessor) {
  for (const std::string& cpu : builtin_profiles()) {
    const Catalog catalog = palette_of(cpu);
    for (const TestCase& test : sketches_of(catalog, 1, 120)) {
      const Node document = document_of(test, catalog);
      ASSERT_NO_THROW(pmusim::Setup(read_scenario(document, {}))) << one_line(document);
    }
  }
}

TEST(Generator, ARivalLeavesTheScenarioValidOrAsItWas) {
  const Catalog catalog = palette_of("sapphirerapids");
  Random random(2, 0);
  unsigned rivals = 0;
  for (TestCase& test : sketches_of(catalog, 2, 200)) {
    spell_out_opens_and_closes(test, catalog);
    const std::string before = one_line(document_of(test, catalog));
    const bool is_added = add_rival(test, random.below(test.steps.size()), catalog, random);
    const Node document = document_of(test, catalog);
    ASSERT_EQ(one_line(document) != before, is_added) << before;
    ASSERT_NO_THROW(pmusim::Setup(read_scenario(document, {}))) << one_line(document);
    rivals += is_added ? 1 : 0;
  }
  EXPECT_GT(rivals, 20);
}

TEST(Generator, TheSeedDecidesTheScenarios) {
  EXPECT_EQ(text_of("lunarlake", 7, 50), text_of("lunarlake", 7, 50));
  EXPECT_NE(text_of("lunarlake", 7, 50), text_of("lunarlake", 8, 50));
}

TEST(Generator, ItUsesTheWholeFormat) {
  const std::string text = text_of("lunarlake", 1, 3000) + text_of("zen4", 1, 300);
  for (const char* word :
       {"group:",        "upp",           "freq:",         "read]",
        "topdown-",      "acr_mask",      "page-faults",   "task-clock",
        "amd_l3",        "amd_df",        "amd_umc",       "cpu_atom",
        "task:",         "drain: manual", "start: closed", "perf_event_max_sample_rate",
        "pmi-skid",      "assist-delay",  "masked-pmi",    "weight_struct",
        "LLC-load",      "read_format",   "use_clockid",   "returns: EINVAL",
        "{open:",        "{close:",       "{mmap:",        "{rdpmc:",
        "{drain:",       "{enable:",      "{disable:",     "{reset:",
        "{period:",      "{switch:",      "{tick:",        "{offline:",
        "{online:",      "{set:",         "{count:",       "{run:",
        "{overflow:",    "{assist:",      "{fill-pebs:",   "{pmi: hold",
        "{pmi: deliver", "{nmi:",         "{repeat:",      "{parallel:",
        "REFRESH",       "SET_OUTPUT",    "PAUSE_OUTPUT",  "arg: group"}) {
    EXPECT_NE(text.find(word), std::string::npos) << word;
  }
}

TEST(Generator, ItLeavesOutWhatTheProcessorLacks) {
  const std::string amd = text_of("zen2", 1, 500);
  for (const char* word : {"{assist:", "topdown", "assist-delay", "acr_mask", "amd_umc"}) {
    EXPECT_EQ(amd.find(word), std::string::npos) << word;
  }
  const std::string intel = text_of("skylake-x", 1, 500);
  for (const char* word : {"amd_", "topdown", "reserved-status", "record-status"}) {
    EXPECT_EQ(intel.find(word), std::string::npos) << word;
  }
}

class Mending : public testing::Test {
 protected:
  Mending() {
    test_.events = {{.name = 'A', .source = &catalog_.cores[0].common[0], .rings = "u"}};
  }

  std::string mended(std::vector<TestStep> steps) {
    test_.steps = std::move(steps);
    make_valid(test_, catalog_);
    return one_line(document_of(test_, catalog_).require("steps"));
  }

  Catalog catalog_ = palette_of("zen2");
  TestCase test_;
};

TEST_F(Mending, StepsOfAClosedOrMissingEventGo) {
  EXPECT_EQ(mended({{Verb::close, 'A'},
                    {Verb::read, 'A'},
                    {Verb::read, 'B'},
                    {Verb::open, 'A'},
                    {Verb::open, 'A'}}),
            "[{close: A}, {open: A}]");
}

TEST_F(Mending, AUserReadGetsItsMapping) {
  EXPECT_EQ(mended({{Verb::rdpmc, 'A'}, {Verb::rdpmc, 'A'}}),
            "[{mmap: A}, {rdpmc: A}, {rdpmc: A}]");
}

TEST_F(Mending, TheLastCpuStaysOnlineAndAnOfflineOneRunsNothing) {
  test_.core_types = {0, 0};
  EXPECT_EQ(mended({{.verb = Verb::offline, .amount = 1},
                    {.verb = Verb::offline, .amount = 0},
                    {Verb::read, 'A', 1}}),
            "[{offline: 1}]");
}

TEST_F(Mending, ASystemCallInDoNeedsAnotherCpu) {
  test_.core_types = {0, 0};
  const std::string steps =
      mended({{.verb = Verb::read,
               .event = 'A',
               .during = {{0, {TestStep{Verb::reset, 'A'}, TestStep{Verb::disable, 'A', 1}}}}}});
  EXPECT_THAT(steps, Not(HasSubstr("reset")));
  EXPECT_THAT(steps, HasSubstr("{disable: A, cpu: 1}"));
}

TEST_F(Mending, AGroupFitsTheCounters) {
  for (Letter name = 'B'; name <= 'H'; ++name) {
    test_.events.push_back({.name = name, .source = test_.events[0].source, .leader = 'A'});
  }
  mended({});
  EXPECT_EQ(std::ranges::count(test_.events, 'A', &TestEvent::leader), 5);
}

}  // namespace
}  // namespace pmusim::hunt
