#include "harness/report/exports/perf_stream.h"

#include <gtest/gtest.h>

#include <bit>

#include "harness/support/error.h"

namespace pmusim::exports {
namespace {

TEST(PerfStream, ASampleWithNoRoomForAnIdIsRefused) {
  constexpr std::uint16_t kLargest = 65528;
  std::vector<std::uint64_t> sample(kLargest / sizeof(std::uint64_t));
  sample.front() = std::bit_cast<std::uint64_t>(perf_event_header{PERF_RECORD_SAMPLE, 0, kLargest});

  PerfStream alone({{.name = "A"}});
  alone.add_record(0, sample);
  EXPECT_GT(std::move(alone).bytes().size(), kLargest);

  PerfStream shared({{.name = "A"}, {.name = "B"}});
  EXPECT_THROW(shared.add_record(0, sample), InputError);
}

}  // namespace
}  // namespace pmusim::exports
