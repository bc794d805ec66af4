#include <gtest/gtest.h>

#include <stdexcept>

#include "model/core/timebase.h"

namespace pmusim::model {
namespace {

using sc_core::SC_PS;
using sc_core::sc_time;

// SystemC elaborates once, so this is one test.
TEST(ForeignClock, CyclesAreWholePeriodsOfTheOwnersTime) {
  EXPECT_THROW(Timebase("still", sc_core::SC_ZERO_TIME), std::invalid_argument);
  const Timebase timebase("timebase", sc_time(400, SC_PS));
  sc_core::sc_start(1000, SC_PS);
  EXPECT_EQ(timebase.cycle_at(sc_time(199, SC_PS)), 2);
  EXPECT_EQ(timebase.cycle_at(sc_time(200, SC_PS)), 3);
  EXPECT_EQ(timebase.delay_to(2), sc_core::SC_ZERO_TIME);
  EXPECT_EQ(timebase.delay_to(4), sc_time(600, SC_PS));
}

}  // namespace
}  // namespace pmusim::model
