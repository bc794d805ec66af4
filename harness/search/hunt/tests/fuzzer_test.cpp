#include "harness/search/hunt/fuzzer.h"

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace pmusim::hunt
