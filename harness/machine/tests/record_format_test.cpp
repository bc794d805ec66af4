#include "harness/machine/events/record_format.h"

#include <gmock/gmock.h>

#include <bit>
#include <vector>

namespace pmusim {
namespace {

using testing::HasSubstr;
using Fields = std::vector<std::uint64_t>;

constexpr std::uint64_t kId = 7;

std::string flaw(std::uint64_t sample_type, Fields fields,
                 std::uint32_t type = PERF_RECORD_SAMPLE) {
  const EventAttributes attributes{.attr = {.sample_type = sample_type,
                                            .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID,
                                            .sample_id_all = 1}};
  const auto size = static_cast<std::uint16_t>(8 * (fields.size() + 1));
  fields.insert(fields.begin(),
                std::bit_cast<std::uint64_t>(perf_event_header{type, PERF_RECORD_MISC_USER, size}));
  SampleParts parts;
  return std::string(flaw_of_record(fields, {attributes, kId, 100, 200}, parts));
}

TEST(RecordFormat, ASampleIsAsLongAsItsFields) {
  constexpr std::uint64_t kType = PERF_SAMPLE_IP | PERF_SAMPLE_READ | PERF_SAMPLE_RAW;
  EXPECT_EQ(flaw(kType, {0x400000, 2, 5, kId, 6, kId + 1, 12, 0}), "");
  EXPECT_THAT(flaw(kType, {0x400000, 2, 5, kId, 6, kId + 1, 12}), HasSubstr("shorter"));
  EXPECT_THAT(flaw(kType, {0x400000, 1, 5, kId, 4, 0}), HasSubstr("longer"));
}

TEST(RecordFormat, IdsAndTimesAreThoseOfTheEvent) {
  EXPECT_EQ(flaw(PERF_SAMPLE_TIME | PERF_SAMPLE_ID, {150, kId}), "");
  EXPECT_THAT(flaw(PERF_SAMPLE_TIME | PERF_SAMPLE_ID, {150, kId + 1}), HasSubstr("another id"));
  EXPECT_THAT(flaw(PERF_SAMPLE_TIME, {201}), HasSubstr("future"));
  EXPECT_THAT(flaw(PERF_SAMPLE_READ, {1, 5, kId + 1}), HasSubstr("id once"));
}

TEST(RecordFormat, AddressesAgreeWithTheirMode) {
  EXPECT_THAT(flaw(PERF_SAMPLE_IP, {0xffffffff81000000}), HasSubstr("CPU mode"));
  EXPECT_EQ(flaw(PERF_SAMPLE_CALLCHAIN, {2, PERF_CONTEXT_USER, 0x400000}), "");
  EXPECT_THAT(flaw(PERF_SAMPLE_CALLCHAIN, {1, 0x400000}), HasSubstr("marker"));
}

TEST(RecordFormat, OtherRecordsEndWithTheSampleIds) {
  EXPECT_EQ(flaw(PERF_SAMPLE_TIME, {kId, 3, 150}, PERF_RECORD_LOST), "");
  EXPECT_THAT(flaw(PERF_SAMPLE_TIME, {kId, 3}, PERF_RECORD_LOST), HasSubstr("shorter"));
  EXPECT_THAT(flaw(0, {}, PERF_RECORD_SWITCH), HasSubstr("not asked for"));
}

TEST(RecordFormat, AUserStackIsThatOfItsTask) {
  const auto flaw_in_stack = [](Fields fields) {
    const EventAttributes attributes{
        .attr = {.sample_type = PERF_SAMPLE_STACK_USER, .sample_stack_user = 16}};
    const auto size = static_cast<std::uint16_t>(8 * (fields.size() + 1));
    fields.insert(fields.begin(),
                  std::bit_cast<std::uint64_t>(perf_event_header{PERF_RECORD_SAMPLE, 0, size}));
    SampleParts parts;
    return std::string(flaw_of_record(
        fields, {.attributes = attributes, .id = kId, .has_made_up_stack = true}, parts));
  };
  EXPECT_EQ(flaw_in_stack({16, PMUSIM_USER_STACK, PMUSIM_USER_STACK + 8, 16}), "");
  EXPECT_THAT(flaw_in_stack({16, PMUSIM_USER_STACK, 0, 16}), HasSubstr("wrong user stack"));
  EXPECT_THAT(flaw_in_stack({16, PMUSIM_USER_STACK, 0, 8}), HasSubstr("another part"));
  EXPECT_THAT(flaw_in_stack({0}), HasSubstr("no room"));
}

}  // namespace
}  // namespace pmusim
