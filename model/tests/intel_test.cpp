#include "model/core/selector.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

using IntelCounting = BenchTest;
using IntelRegisters = BenchTest;

TEST_F(IntelCounting, NeedsTheLocalEnableTheGlobalEnableAndTheRing) {
  program(0, kBranches | kOn, 0);
  program(1, kBranches | kUser, 0);
  program(2, kBranches | kOn, 0);
  program(3, kBranches | kEnable | kKernel, 0);
  wrmsr(msr::kGlobalCtrl, 0b1011);
  count(kBranches, 5);
  run(work(7, {rate(kBranches)}, Ring::kernel));
  EXPECT_EQ((Words{rdmsr(0xc1), rdmsr(0xc2), rdmsr(0xc3), rdmsr(0xc4)}), (Words{5, 0, 0, 7}));
}

TEST_F(IntelCounting, PlacedWorkPassesTheRingFilterOnlyForItsOwnSignals) {
  program(0, kBranches | kOn, 0);
  program(1, 0x3c | kOn, 0);
  Work placed = work(4, {rate(kBranches)}, Ring::kernel);
  placed.passes_ring_filter = true;
  run(placed);
  EXPECT_EQ((Words{rdmsr(0xc1), rdmsr(0xc2)}), (Words{4, 0}));
}

TEST_F(IntelCounting, AppliesCountMaskInvertEdgeAndEquality) {
  const Words modifiers = {
      0,       count_mask(2),           count_mask(2) | kInvert, count_mask(2) | kEdge,
      kInvert, count_mask(1) | bit(36), count_mask(1) | kEdge};
  for (unsigned index = 0; index < modifiers.size(); ++index) {
    program(index, kLoads | kOn | modifiers[index], 0);
  }
  const Work piece = work(8, {rate(kLoads, 7, 4)});  // 1 2 2 2 1 2 2 2
  run(piece);
  const Words expected = {14, 6, 2, 2, 14, 2, 1};
  for (unsigned index = 0; index < modifiers.size(); ++index) {
    const Selector selector = decode_selector(profile, Unit::core, kLoads | kOn | modifiers[index]);
    EXPECT_EQ(rdmsr(msr::kPmc + index), expected[index]) << index;
    EXPECT_EQ(increments(profile, selector, piece, 8), expected[index]) << index;
  }
}

TEST_F(IntelCounting, AConditionThatStaysTrueIntoTheNextWorkIsOneEdge) {
  program(0, kLoads | kOn | count_mask(2) | kEdge, 0);
  run(work(5, {rate(kLoads, 2)}));
  run(work(5, {rate(kLoads, 3)}));
  EXPECT_EQ(rdmsr(msr::kPmc), 1U);
  run(work(1, {rate(kLoads, 1)}));
  run(work(5, {rate(kLoads, 2)}));
  EXPECT_EQ(rdmsr(msr::kPmc), 2U);
  idle(1);
  run(work(5, {rate(kLoads, 2)}));
  EXPECT_EQ(rdmsr(msr::kPmc), 3U);
}

TEST_F(IntelCounting, FixedCountersCountTheirEventsAndNothingWhileHalted) {
  wrmsr(msr::kFixedCtrl, 0x222);
  wrmsr(msr::kGlobalCtrl, bits(34, 32));
  run(work(10, {rate(kInstructions, 3)}));
  idle(100);
  EXPECT_EQ((Words{rdmsr(0x309), rdmsr(0x30a), rdmsr(0x30b)}), (Words{30, 10, 10}));
  EXPECT_EQ(platform.counter({Unit::core, 34, 0}).selector,
            decode_selector(profile, Unit::core, 0x0300 | kUser));
}

TEST_F(IntelCounting, JumpsOverLongWorkAtAFractionalRate) {
  program(0, kLoads | kOn, minus(bit(45)));
  run(work(bit(47), {rate(kLoads, 1, 3)}));
  EXPECT_EQ(seen(Kind::overflow), Words{3 * bit(45)});
  EXPECT_EQ(platform.counter({}).odometer, bit(47) / 3);
}

TEST_F(IntelCounting, ARateAboveTheWidthOverflowsOnceInEachCycle) {
  program(0, kLoads | kOn, 0);
  run(work(3, {rate(kLoads, bit(50) + 1)}));
  EXPECT_EQ(seen(Kind::overflow), (Words{1, 2, 3}));
  EXPECT_EQ(rdmsr(msr::kPmc), 3U);
}

TEST_F(IntelCounting, AnOverflowSetsStatusWithoutIntAndCountingGoesOn) {
  program(2, kBranches | kOn, minus(2));
  count(kBranches, 5);
  EXPECT_EQ(rdmsr(msr::kStatus), 0b100U);
  EXPECT_EQ(rdmsr(msr::kPmc + 2), 3U);
  EXPECT_FALSE(platform.nmi_ready(0));
  wrmsr(msr::kStatusReset, 0b100);
  EXPECT_EQ(rdmsr(msr::kStatus), 0U);
}

TEST_F(IntelCounting, ObservesStartsStopsReadsAndWritesButNotPeeks) {
  program(0, kBranches | kOn, 9);
  count(kBranches, 2);
  EXPECT_EQ(platform.peek_msr(0, msr::kPmc), 11U);
  wrmsr(msr::kSelect, kBranches | kOn | kInt);
  wrmsr(msr::kSelect, kLoads | kOn);
  platform.read_pmc(0, 0, Ring::kernel);
  wrmsr(msr::kGlobalCtrl, 0);
  EXPECT_EQ(kinds(), (Kinds{Kind::counter_written, Kind::counter_started, Kind::counter_started,
                            Kind::counter_read, Kind::counter_stopped}));
  EXPECT_EQ(seen(Kind::counter_read, &Observation::value), Words{11});
  EXPECT_EQ(seen(Kind::counter_read, &Observation::odometer), Words{2});
}

TEST_F(IntelCounting, FreezesOnAPmiUntilTheStatusBitIsCleared) {
  wrmsr(msr::kDebugCtl, bits(12, 11));
  program(0, kBranches | kOn | kInt, minus(2));
  count(kBranches, 5);
  EXPECT_EQ(rdmsr(msr::kStatus), bits(59, 58) | 1);
  wrmsr(msr::kStatusReset, bit(59));
  count(kBranches, 1);
  EXPECT_EQ(rdmsr(msr::kPmc), 1U);
}

TEST_F(IntelCounting, BeforeVersionFourAFreezeClearsGlobalCtrl) {
  power_on("haswell");
  wrmsr(msr::kDebugCtl, bits(12, 11) | 1);
  program(0, kBranches | kOn | kInt, minus(2));
  count(kBranches, 5);
  EXPECT_EQ((Words{rdmsr(msr::kGlobalCtrl), rdmsr(msr::kPmc)}), (Words{0, 0}));
  EXPECT_EQ(rdmsr(msr::kDebugCtl), bits(12, 11));
  EXPECT_FALSE(platform.write_msr(0, msr::kStatusSet, 1));
}

TEST_F(IntelRegisters, StartWithGeneralCountersEnabledGlobally) {
  EXPECT_EQ(rdmsr(msr::kGlobalCtrl), 0x3ffU);
  EXPECT_EQ(rdmsr(0x1a0), 0x850089U);
}

TEST_F(IntelRegisters, CondChangedCanStartSet) {
  choose("cond-changed", "set");
  power_on("haswell");
  EXPECT_EQ(rdmsr(msr::kStatus), bit(63));
  wrmsr(msr::kStatusReset, bit(63));
  EXPECT_EQ(rdmsr(msr::kStatus), 0U);
}

TEST_F(IntelRegisters, TheOlderAddressesCanEndAtCounterSeven) {
  choose("high-legacy-address", "faults");
  EXPECT_FALSE(platform.write_msr(0, msr::kSelect + 8, 0));
  EXPECT_FALSE(platform.read_msr(0, msr::kPmc + 8));
  EXPECT_EQ((Words{rdmsr(msr::kPmc + 7), rdmsr(0x1920), rdmsr(msr::kFixed)}), Words(3));
}

TEST_F(IntelRegisters, ThreeAddressesReachOneCounter) {
  wrmsr(msr::kPmc + 1, 0x1234'80000000);
  EXPECT_EQ(rdmsr(msr::kWidePmc + 1), 0xffff'80000000U);
  wrmsr(0x1904, 0x1234'80000000);
  EXPECT_EQ(rdmsr(msr::kPmc + 1), 0x1234'80000000U);
  wrmsr(0x1905, kLoads);
  EXPECT_EQ(rdmsr(msr::kSelect + 1), kLoads);
  wrmsr(0x1984, 7);
  EXPECT_EQ(rdmsr(msr::kFixed + 1), 7U);
  EXPECT_EQ(platform.counter_at(0, 0x1984), (CounterId{Unit::core, 33, 0}));
  EXPECT_EQ(platform.counter_at(0, 0x1905), std::nullopt);
}

TEST_F(IntelRegisters, AFaultingWriteChangesNothing) {
  const std::vector<std::pair<std::uint32_t, std::uint64_t>> writes = {
      {msr::kWidePmc, bit(48) | 1},
      {msr::kFixed, bit(48) | 1},
      {msr::kSelect, bit(63) | 1},
      {msr::kGlobalCtrl, bit(10)},
      {msr::kFixedCtrl, bit(16) | 1},
      {msr::kStatus, 0},
      {0x345, 0},
      {msr::kPebsEnable, bit(36) | 1},
      {msr::kDataCfg, bit(6) | 1},
      {msr::kDsArea, bit(47)},
      {msr::kStatusReset, bit(11)}};
  for (const auto& write : writes) {
    const std::uint64_t before = rdmsr(write.first);
    EXPECT_FALSE(platform.write_msr(0, write.first, write.second)) << std::hex << write.first;
    EXPECT_EQ(rdmsr(write.first), before);
  }
  choose("wide-fixed-write", "truncated");
  wrmsr(msr::kFixed, bit(48) | 1);
  EXPECT_EQ(rdmsr(msr::kFixed), 1U);
}

TEST_F(IntelRegisters, AbsentOnesFault) {
  EXPECT_FALSE(platform.read_msr(0, msr::kPmc + 10));
  power_on("skylake-x");
  for (const std::uint32_t address : {0U, 0x1900U, msr::kDataCfg, msr::kMetrics, msr::kFixed + 3,
                                      msr::kAmdSelect, msr::kL3Select}) {
    EXPECT_FALSE(platform.read_msr(0, address)) << std::hex << address;
    EXPECT_FALSE(platform.write_msr(0, address, 0)) << std::hex << address;
  }
  wrmsr(0x680 + 31, 5);
  EXPECT_EQ((Words{rdmsr(0x680 + 31), rdmsr(0x6c0)}), (Words{5, 0}));
}

TEST_F(IntelRegisters, StatusSetRaisesNoPmiAndInUseShowsWhatIsProgrammed) {
  program(1, kBranches | kInt, 0);
  wrmsr(msr::kFixedCtrl, 0x20);
  wrmsr(msr::kStatusSet, 0b10);
  EXPECT_EQ(rdmsr(msr::kStatus), 0b10U);
  EXPECT_FALSE(platform.nmi_ready(0));
  EXPECT_EQ(rdmsr(0x392), bit(63) | bit(33) | bit(1));
}

TEST_F(IntelRegisters, RdpmcChecksTheIndexAndThePrivilege) {
  wrmsr(msr::kFixed + 2, 9);
  EXPECT_EQ(platform.read_pmc(0, 0x40000002, Ring::kernel), 9U);
  EXPECT_FALSE(platform.read_pmc(0, 0x40000002, Ring::user));
  platform.allow_user_rdpmc(0, true);
  EXPECT_EQ(platform.read_pmc(0, 0x40000002, Ring::user), 9U);
  for (const std::uint32_t index : {10U, 32U, 0x40000004U, 0x80000000U}) {
    EXPECT_FALSE(platform.read_pmc(0, index, Ring::kernel)) << std::hex << index;
  }
}

TEST_F(IntelRegisters, ACounterCanHideFromUserRdpmc) {
  power_on("{base: lunarlake, cpuid: {0x23.0: [0xb, 0x7, 0, 0]}}");
  platform.allow_user_rdpmc(0, true);
  program(0, bit(37), 9);
  EXPECT_EQ(platform.read_pmc(0, 0, Ring::user), 0U);
  EXPECT_EQ(platform.read_pmc(0, 0, Ring::kernel), 9U);
}

TEST_F(IntelRegisters, ReadingTheMetricsCanClearThemAndTheSlots) {
  wrmsr(msr::kFixed + 3, 100);
  wrmsr(msr::kMetrics, 0xff);
  EXPECT_EQ(platform.read_pmc(0, 0x20000000, Ring::kernel), 0xffU);
  wrmsr(msr::kFixedCtrl, bit(14));
  EXPECT_EQ(platform.read_pmc(0, 0x20000000, Ring::kernel), 0xffU);
  EXPECT_EQ((Words{rdmsr(msr::kMetrics), rdmsr(msr::kFixed + 3)}), (Words{0, 0}));
}

TEST_F(IntelRegisters, EachCoreTypeHasItsOwn) {
  platform.power_on({&profile, {0, 1}});
  EXPECT_EQ(platform.cpuid(0, 0x1a, 0)[0] >> 24, 0x40U);
  EXPECT_EQ(platform.cpuid(1, 0x1a, 0)[0] >> 24, 0x20U);
  EXPECT_FALSE(platform.read_msr(0, msr::kFixed + 4));
  EXPECT_TRUE(platform.read_msr(1, msr::kFixed + 4));
}

}  // namespace
}  // namespace pmusim::model
