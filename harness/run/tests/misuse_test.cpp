#include "harness/run/misuse.h"

#include <gmock/gmock.h>

#include "model/intel/register_map.h"

namespace pmusim {
namespace {

using Seen = model::Observation::Kind;

TEST(Misuse, APmiMayBeHeldForSomeMillisecondsOnly) {
  const Scenario scenario;
  Misuse misuse(scenario);
  misuse.take({0}, record::Happened{.what = Seen::pmi_raised});
  misuse.take({3'000'000}, record::Entered{.entry = record::Entry::tick});
  EXPECT_THAT(misuse.reason(), testing::IsEmpty());
  misuse.take({300'000'000}, record::Entered{.entry = record::Entry::tick});
  EXPECT_THAT(misuse.reason(), testing::HasSubstr("a PMI was held"));
}

TEST(Misuse, SlotsMayWrapAfterHoursUnlessThereAreMetrics) {
  constexpr model::Cycle kHours = model::Cycle{1} << 46;
  const record::Happened wrap{.what = Seen::overflow,
                              .counter = {.index = model::intel::kSlotsCounter}};
  const Scenario scenario;
  Misuse misuse(scenario);
  misuse.take({kHours}, wrap);
  misuse.take({}, record::RegisterAccess{record::RegisterAccess::Instruction::wrmsr, 0x329});
  misuse.take({1000}, wrap);
  EXPECT_THAT(misuse.reason(), testing::IsEmpty());
  misuse.take({kHours}, wrap);
  EXPECT_THAT(misuse.reason(), testing::HasSubstr("slots wrapped"));
}

}  // namespace
}  // namespace pmusim
