#include "harness/search/hunt/fuzzer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "harness/search/hunt/make_valid.h"
#include "harness/search/hunt/test_case_document.h"
#include "harness/search/hunt/tests/shared_platform.h"

namespace pmusim::hunt {
namespace {

// A fuzzer on the stock kernel, with lines of it standing for a patch.
class Fuzzing : public testing::Test {
 protected:
  void start(const std::string& cpu) {
    catalog_.emplace(parse_document(cpu, "cpu"), driver_.files().event_lists);
    targets_.emplace(patch_, driver_.image().marks().size(), lines_);
    fuzzer_.emplace(*catalog_, *targets_, TimedTestbed{{driver_, shared_platform()}}, recorder_,
                    random_, result_);
  }

  // The first line of the function that holds the text.
  coverage::ChangedLine line_with(const std::string& path, const std::string& function,
                                  std::string_view text) const {
    const coverage::CodeFile& file = lines_.at(path);
    for (const auto& [first, each] : file.functions) {
      if (each.name == function) {
        const int line = file.source->lines_holding(text, each.lines).at(0);
        return {.file = path,
                .line = line,
                .function = function,
                .text = std::string(file.source->text(line)),
                .blocks = file.blocks_in({line, line}),
                .place = line};
      }
    }
    throw std::invalid_argument(function);
  }

  bool runs_within(std::uint64_t scenarios, const std::vector<coverage::Block>& blocks) {
    while (result_.scenarios < scenarios) {
      fuzzer_->try_next();
      const std::vector<coverage::Block> taken = recorder_.all_taken();
      if (std::ranges::find_first_of(taken, blocks) != taken.end()) {
        return true;
      }
    }
    return false;
  }

  Driver driver_{stock_files()};
  coverage::LineMap lines_ = coverage::map_lines(driver_);
  coverage::PatchMap patch_;
  coverage::BlockRecorder recorder_{driver_};
  Random random_{1, 0};
  RoundResult result_;
  std::optional<Catalog> catalog_;
  std::optional<PatchTargets> targets_;
  std::optional<Fuzzer> fuzzer_;
};

TEST_F(Fuzzing, ASeedsFailureComesWithTheNextScenario) {
  // This processor's first two fixed counters have changed places.
  start("{base: skylake-x, fixed-events: [0x3c, 0xc0, 0x013c]}");
  fuzzer_->seed(parse_document(
      "{cpu: zen4, events: {mine: 'instructions:u'}, steps: [{count: {mine: 4321}}]}", "seed"));
  EXPECT_EQ(result_.scenarios, 0);
  const std::vector<Failure> failures = fuzzer_->try_next();
  ASSERT_FALSE(failures.empty());
  EXPECT_THAT(one_line(failures.front().document), testing::HasSubstr("{count: {A: 4321}}"));
}

TEST_F(Fuzzing, ItGetsToALineThatFewScenariosRun) {
  patch_.lines = {line_with("kernel/events/core.c", "perf_output_read_one", "lost_samples")};
  start("zen4");
  EXPECT_TRUE(runs_within(400, patch_.lines.front().blocks));
}

TEST_F(Fuzzing, TheBaseIsAskedAboutSomeOfTheScenariosThatPassADeletion) {
  patch_.lines = {line_with("kernel/events/core.c", "_perf_event_reset", "local64_set")};
  patch_.lines.front().base_blocks = {7};
  start("zen4");
  std::vector<std::string> asked;
  fuzzer_->blocks_on_base = [&](const Node& document, const Schedule& /*schedule*/) {
    asked.push_back(one_line(document));
    return std::vector<coverage::Block>{7};
  };
  runs_within(800, {});
  EXPECT_GT(asked.size(), 10);
  EXPECT_LT(asked.size(), result_.schedules / 2);
  EXPECT_THAT(asked, testing::Contains(
                         testing::AnyOf(testing::HasSubstr("reset"), testing::HasSubstr("RESET"))));
}

TEST_F(Fuzzing, ItReadsEverySysfsFile) {
  const coverage::ChangedLine line =
      line_with("arch/x86/events/core.c", "max_precise_show", "x86_pmu_max_precise");
  start("skylake-x");
  EXPECT_TRUE(runs_within(20, line.blocks));
  EXPECT_THAT(result_.refused, testing::IsEmpty());
}

TEST_F(Fuzzing, TheKernelRefusesEachFlawAsAnnounced) {
  for (const char* cpu : {"icelake-x", "zen4"}) {
    const Catalog catalog(parse_document(cpu, "cpu"), {});
    const CoreSources& core = catalog.cores.front();
    for (const Flaw& flaw : event_flaws()) {
      TestCase test{
          .events = {{.source = &core.common.front()},
                     {.name = 'B', .source = &core.common.front(), .leader = 'A', .flaw = &flaw}},
          .steps = {{Verb::open, 'B'}}};
      if (flaw.needs == Flaw::Needs::metric && !core.topdown.empty()) {
        test.events[0].source = &core.topdown.front();
        test.events[1].source = &core.topdown.back();
      } else if (flaw.needs == Flaw::Needs::uncore && !catalog.uncore.empty()) {
        test.events[1].source = &catalog.uncore.front();
      }
      make_valid(test, catalog);
      const Node document = document_of(test, catalog);
      const Outcome outcome = Runner(document, {}, {driver_, shared_platform()}).run();
      EXPECT_EQ(outcome.verdict, Verdict::pass)
          << one_line(document)
          << (outcome.violations.empty() ? outcome.reason : outcome.violations.front().message);
    }
  }
}

}  // namespace
}  // namespace pmusim::hunt
