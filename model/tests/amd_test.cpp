#include "model/core/selector.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

class Amd : public BenchTest {
 protected:
  Amd() { power_on("zen4", 32); }
};

constexpr std::uint64_t kMergeEvent = 0xf004000ff;
constexpr std::uint32_t kFlops = 0xff03;

TEST_F(Amd, LegacyAddressesReachTheFirstFourCounters) {
  wrmsr(0xc0010003, kBranches | kOn);
  wrmsr(0xc0010007, ~std::uint64_t{0} - 9);
  count(kBranches, 4);
  EXPECT_EQ(rdmsr(msr::kAmdSelect + 6), kBranches | kOn);
  EXPECT_EQ(rdmsr(msr::kAmdCounter + 6), minus(6));
  EXPECT_EQ(platform.read_pmc(0, 3, Ring::kernel), minus(6));
  EXPECT_FALSE(platform.read_msr(0, msr::kAmdSelect + 12));
  EXPECT_FALSE(platform.read_msr(0, msr::kGlobalCtrl));
}

TEST_F(Amd, TheEventHasAHighNibble) {
  program(0, 0x100000120 | kOn, 0);
  program(1, 0x120 | kOn, 0);
  run(work(5, {}));
  EXPECT_EQ((Words{rdmsr(msr::kAmdCounter), rdmsr(msr::kAmdCounter + 2)}), (Words{5, 0}));
}

TEST_F(Amd, ReservedBitsAreIgnoredWithoutAFault) {
  wrmsr(msr::kAmdSelect, bit(63) | bit(21) | bit(19) | kBranches);
  wrmsr(msr::kAmdGlobalCtl, ~std::uint64_t{0});
  wrmsr(msr::kAmdStatus, 1);
  EXPECT_EQ((Words{rdmsr(msr::kAmdSelect), rdmsr(msr::kAmdGlobalCtl), rdmsr(msr::kAmdStatus)}),
            (Words{kBranches, 0x3f, 0}));
}

TEST_F(Amd, GlobalControlAndTheFreezeBitGateCounting) {
  program(0, kBranches | kOn, 0);
  count(kBranches, 1);
  wrmsr(msr::kAmdGlobalCtl, 0);
  count(kBranches, 10);
  wrmsr(msr::kAmdGlobalCtl, 1);
  wrmsr(msr::kAmdStatusSet, bit(59) | 1);
  count(kBranches, 100);
  wrmsr(msr::kAmdStatusClear, ~std::uint64_t{0});
  count(kBranches, 1000);
  EXPECT_EQ(rdmsr(msr::kAmdCounter), 1001U);
  EXPECT_FALSE(platform.nmi_ready(0));
}

TEST_F(Amd, AnInterruptingOverflowCanFreezeTheCounters) {
  wrmsr(msr::kDebugCtl, bit(12));
  program(0, kBranches | kOn | kInt, minus(2));
  count(kBranches, 9);
  EXPECT_EQ((Words{rdmsr(msr::kAmdStatus), rdmsr(msr::kAmdCounter)}), (Words{bit(59) | 1, 0}));
}

TEST_F(Amd, BeforePerfMonV2ThereAreNoGlobalRegisters) {
  power_on("zen2");
  EXPECT_FALSE(platform.write_msr(0, msr::kAmdGlobalCtl, 0));
  EXPECT_FALSE(platform.read_msr(0, msr::kUmcSelect));
  program(5, kBranches | kOn | kInt, minus(2));
  count(kBranches, 2);
  EXPECT_TRUE(platform.nmi_ready(0));
}

TEST_F(Amd, LateNmisOutliveTheirCauseAndLeaveLvtpcUnmasked) {
  choose("pmi-skid", "20us");
  program(0, kBranches | kOn | kInt, minus(2));
  program(1, kBranches | kOn | kInt, minus(5));
  count(kBranches, 5);
  wrmsr(msr::kAmdGlobalCtl, 0);
  wrmsr(msr::kAmdStatusClear, 0b11);
  EXPECT_EQ(platform.pmis_in_flight(0), 2U);
  idle(100'000);
  EXPECT_EQ(seen(Kind::nmi_latched), Words{60'002});
  EXPECT_EQ(seen(Kind::nmi_merged), Words{60'005});
  EXPECT_EQ(platform.read_apic(0, kLvtpc), kLvtNmi);
}

TEST_F(Amd, PmisBeyondTheApicsQueueMerge) {
  platform.hold_pmis(0);
  program(0, kBranches | kOn | kInt, 0);
  run(work(18, {rate(kBranches, bit(48))}));
  EXPECT_EQ(platform.pmis_in_flight(0), 16U);
  EXPECT_EQ(seen(Kind::nmi_merged), (Words{17, 18}));
}

TEST_F(Amd, WhetherAWriteClearsStatusIsAChoice) {
  wrmsr(msr::kAmdStatusSet, 0b11);
  wrmsr(msr::kAmdCounter, 0);
  choose("status-after-write", "cleared");
  wrmsr(msr::kAmdCounter + 2, 0);
  EXPECT_EQ(rdmsr(msr::kAmdStatus), 0b01U);
}

TEST_F(Amd, HostOnlyAndGuestOnlyCountNothingWithSvmOff) {
  program(0, kBranches | kOn | bit(41), 0);
  program(1, kBranches | kOn | bits(41, 40), 0);
  choose("host-and-guest", "counts");
  program(2, kBranches | kOn | bits(41, 40), 0);
  count(kBranches, 3);
  EXPECT_EQ((Words{rdmsr(0xc0010201), rdmsr(0xc0010203), rdmsr(0xc0010205)}), (Words{0, 0, 3}));
}

TEST_F(Amd, AMergedPairIsOneCounterOf64Bits) {
  program(3, kMergeEvent, 0xfffe);
  program(2, kFlops | kOn | kInt, minus(64));
  run(work(2, {rate(kFlops, 64)}));
  EXPECT_EQ(platform.read_pmc(0, 2, Ring::kernel), 0xffffULL << 48 | 64);
  EXPECT_FALSE(platform.nmi_ready(0));
  wrmsr(msr::kAmdCounter + 4, minus(64));
  run(work(1, {rate(kFlops, 64)}));
  EXPECT_EQ((Words{rdmsr(msr::kAmdCounter + 4), rdmsr(msr::kAmdStatus)}), (Words{0, 0b100}));
  EXPECT_TRUE(platform.nmi_ready(0));
  EXPECT_FALSE(platform.counter({Unit::core, 3, 0}).running);
}

TEST_F(Amd, AnL3CounterSumsItsOwnDomain) {
  wrmsr(msr::kL3Select, 0xff04 | kEnable | bits(47, 46), 0);
  wrmsr(msr::kL3Select, 0xff04 | kEnable, 16);
  platform.start_work(1, work(10, {rate(0xff04, 1, 1, Unit::l3)}));
  platform.start_work(15, work(20, {rate(0xff04, 1, 2, Unit::l3)}, Ring::kernel));
  platform.start_work(31, work(20, {rate(0xff04, 5, 1, Unit::l3), rate(0xff04)}));
  idle(4);
  platform.halt(31);
  idle(100);
  EXPECT_EQ(rdmsr(msr::kL3Select + 1, 7), 20U);
  EXPECT_EQ(platform.read_pmc(20, 10, Ring::kernel), 20U);
  EXPECT_EQ(platform.counter_at(20, msr::kL3Select + 3), (CounterId{Unit::l3, 1, 1}));
  EXPECT_EQ(platform.counter({Unit::l3, 0, 1}).odometer, 20U);
}

TEST_F(Amd, AFabricCounterServesTheNodeAndWrapsWithoutAnInterrupt) {
  const std::uint64_t event = 0x1f | bit(37) | bit(24);
  wrmsr(msr::kFabricSelect + 8, event | kEnable | kInt);
  wrmsr(msr::kFabricSelect + 9, minus(3));
  run(work(5, {{decode_selector(profile, Unit::data_fabric, event).signal}}), 31);
  run(work(5, {{decode_selector(profile, Unit::data_fabric, 0x1f).signal}}), 31);
  EXPECT_EQ(platform.read_pmc(3, 16, Ring::kernel), 2U);
  EXPECT_EQ(seen(Kind::overflow), Words{3});
  EXPECT_EQ(seen(Kind::pmi_raised), Words{});
}

TEST_F(Amd, AMemoryControllerCounterSaturates) {
  const std::uint32_t select = msr::kUmcSelect + 2 * 5;
  wrmsr(select, 0x10a | bit(31));
  wrmsr(select + 1, minus(3));
  run(work(9, {rate(0x10a, 1, 1, Unit::memory_controller)}));
  EXPECT_EQ(rdmsr(select + 1), bits(48, 0));
  EXPECT_EQ(platform.counter_at(0, select + 1), (CounterId{Unit::memory_controller, 1, 1}));
  wrmsr(select + 1, 0);
  run(work(9, {rate(0x10a, 1, 1, Unit::memory_controller)}));
  EXPECT_EQ(rdmsr(select + 1), 9U);
}

TEST_F(Amd, CpuidDescribesTwelveL3sOfEightCores) {
  power_on("zen4", 192);
  const CpuidWords vendor = platform.cpuid(0, 0, 0);
  EXPECT_EQ((Words{vendor[1], vendor[3], vendor[2]}), (Words{0x68747541, 0x69746e65, 0x444d4163}));
  EXPECT_EQ(field(platform.cpuid(191, 0x8000001d, 3)[0], 25, 14), 15U);
  EXPECT_EQ(platform.cpuid(191, 0x8000001e, 0), (CpuidWords{191, 0x100 | 95, 0, 0}));
  EXPECT_EQ(platform.cpuid(191, 0xb, 1), (CpuidWords{8, 192, 0x201, 191}));
  EXPECT_EQ(platform.read_apic(191, 0x20), 191U << 24);
  EXPECT_EQ(platform.cpuid(0, 0x80000029, 0), CpuidWords{});
  EXPECT_EQ(platform.counter_at(191, msr::kL3Select + 1), (CounterId{Unit::l3, 0, 11}));
}

TEST_F(Amd, AnOverflowCanSetAReservedStatusBit) {
  power_on("zen4");
  choose("reserved-status", "set");
  program(0, kBranches | kOn, minus(1));
  count(kBranches, 1);
  EXPECT_EQ(rdmsr(msr::kAmdStatus), bit(7) | 1);
}

TEST_F(Amd, WithoutTheCounterExtensionOnlyTheLegacyAddressesExist) {
  power_on("{base: zen2, counters: 0xf, cpuid: {0x80000001: [0x830f10, 0, 0x754237ff, 0]}}");
  EXPECT_FALSE(platform.read_msr(0, msr::kAmdSelect));
  wrmsr(0xc0010003, kBranches | kOn);
  count(kBranches, 2);
  EXPECT_EQ(rdmsr(0xc0010007), 2U);
}

}  // namespace
}  // namespace pmusim::model
