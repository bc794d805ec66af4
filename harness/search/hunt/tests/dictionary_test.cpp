#include "harness/search/hunt/dictionary.h"

#include <gmock/gmock.h>

namespace pmusim::hunt {
namespace {

class Words : public testing::Test {
 protected:
  Bias bias_of(std::string_view line, std::string_view context = "") {
    return bias_from_words(line, context, catalog_, sources_);
  }

  Catalog catalog_{parse_document("skylake-x", "cpu"), {}};
  std::deque<Source> sources_;
};

TEST_F(Words, ThoseOfTheLineWeighMoreThanThoseAroundIt) {
  Bias bias = bias_of("n = count_throttled(x);", "my_pebs_helper");
  EXPECT_GT(bias.of(Trait::throttling), bias.of(Trait::precise));
  EXPECT_GT(bias.of(Trait::precise), 0);
  EXPECT_EQ(bias.of(Trait::uncore), 0);
}

TEST_F(Words, ASampleTypeOrAttributeIsTakenByItsName) {
  const Bias bias = bias_of("if ((type & PERF_SAMPLE_DATA_SRC) && a->watermark)");
  ASSERT_EQ(bias.samples.size(), 1);
  EXPECT_EQ(bias.samples.front()->name, "data_src");
  ASSERT_EQ(bias.attributes.size(), 1);
  EXPECT_EQ(bias.attributes.front()->name, "watermark");
}

TEST_F(Words, ANumberInATableIsTriedAsAnEvent) {
  const Bias bias = bias_of("MY_ROW(0x08a3, 0x4), MY_MASK(0xffffffff)");
  ASSERT_EQ(bias.sources.size(), 1);
  EXPECT_EQ(bias.sources.front()->name, "r8a3");
}

}  // namespace
}  // namespace pmusim::hunt
