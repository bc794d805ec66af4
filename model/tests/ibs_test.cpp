#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

constexpr std::uint32_t kFetchCtl = 0xc0011030;
constexpr std::uint32_t kFetchAddress = 0xc0011031;
constexpr std::uint32_t kOpCtl = 0xc0011033;
constexpr std::uint32_t kOpRip = 0xc0011034;
constexpr std::uint32_t kOpData3 = 0xc0011037;
constexpr std::uint32_t kIbsCtl = 0xc001103a;
constexpr std::uint32_t kExtendedLvt = 0x500;

constexpr std::uint64_t kFetchOn = bit(48);
constexpr std::uint64_t kFetchValid = bit(49);
constexpr std::uint64_t kFetchComplete = bit(50);
constexpr std::uint64_t kOpOn = bit(17);
constexpr std::uint64_t kOpValid = bit(18);
constexpr std::uint64_t kCountOps = bit(19);

// The control registers hold a period in sixteens.
constexpr std::uint64_t kEvery160 = 10;

class IbsSampling : public BenchTest {
 protected:
  IbsSampling() {
    power_on("zen5");
    platform.write_apic(0, kExtendedLvt, kLvtNmi);
  }
};

TEST_F(IbsSampling, ExistsOnlyWhereCpuidSaysSo) {
  EXPECT_EQ(rdmsr(kIbsCtl), bit(8));  // the first extended entry, and valid
  for (const char* cpu :
       {"{base: zen4, cpuid: {0x80000001: [0x00a10f11, 0, 0x75c233ff, 0]}}", "sapphirerapids"}) {
    power_on(cpu);
    EXPECT_FALSE(platform.read_msr(0, kOpCtl)) << cpu;
    EXPECT_FALSE(platform.write_msr(0, kFetchCtl, 0)) << cpu;
  }
}

TEST_F(IbsSampling, AnOpSampleHaltsTheCountUntilValidIsCleared) {
  wrmsr(kOpCtl, kOpOn | kEvery160);
  run(work(1000, {}));
  EXPECT_EQ((Words{rdmsr(kOpCtl), rdmsr(kOpRip)}),
            (Words{kOpOn | kOpValid | kEvery160, kWorkIp + 159}));
  EXPECT_EQ(seen(Kind::nmi_latched), Words{160});
  wrmsr(kOpCtl, rdmsr(kOpCtl) & ~kOpValid);
  run(work(1000, {}, Ring::kernel));
  EXPECT_EQ(seen(Kind::overflow), (Words{160, 1160}));
}

TEST_F(IbsSampling, CntCtlCountsOpsInPlaceOfCycles) {
  wrmsr(kOpCtl, kOpOn | kCountOps | kEvery160);
  run(work(1000, {rate(kInstructions, 1, 4)}));
  EXPECT_EQ(seen(Kind::overflow), Words{640});
}

TEST_F(IbsSampling, TheOpCountStandsWhileDisabledAndResumesFromWhatIsWritten) {
  wrmsr(kOpCtl, kOpOn | kEvery160);
  run(work(37, {}));
  wrmsr(kOpCtl, rdmsr(kOpCtl) & ~kOpOn);
  run(work(463, {}));
  EXPECT_EQ(rdmsr(kOpCtl), 37ULL << 32 | kEvery160);
  wrmsr(kOpCtl, 150ULL << 32 | kOpOn | kEvery160);
  run(work(100, {}));
  EXPECT_EQ(seen(Kind::overflow), Words{510});
}

TEST_F(IbsSampling, TheOpPeriodAndCountHave27Bits) {
  constexpr std::uint64_t kLongest = bits(26, 4);
  wrmsr(kOpCtl, kOpOn | bits(26, 20) | bits(15, 0));
  run(work(kLongest - 1, {}));
  EXPECT_EQ(field(rdmsr(kOpCtl), 58, 32), kLongest - 1);
  run(work(5, {}));
  EXPECT_EQ(seen(Kind::overflow), Words{kLongest});
}

TEST_F(IbsSampling, TheFetchCountIsInSixteensAndStopsAtItsMaximum) {
  wrmsr(kFetchCtl, kFetchOn | 2 << 16 | kEvery160);
  count(kInstructions, 48);
  EXPECT_EQ(rdmsr(kFetchCtl), kFetchOn | 5 << 16 | kEvery160);
  count(kInstructions, 1000);
  EXPECT_EQ(rdmsr(kFetchCtl),
            kFetchOn | kFetchValid | kFetchComplete | kEvery160 << 16 | kEvery160);
  EXPECT_EQ((Words{rdmsr(kFetchAddress), rdmsr(kOpRip)}), (Words{kWorkIp + 79, 0}));
  EXPECT_EQ(seen(Kind::nmi_latched), Words{128});
}

TEST_F(IbsSampling, InterruptsThroughItsOwnEntryWhichDeliveryLeavesUnmasked) {
  platform.write_apic(0, kExtendedLvt, kLvtNmi | kLvtMasked);
  wrmsr(kOpCtl, kOpOn | kEvery160);
  run(work(200, {}));
  EXPECT_EQ(rdmsr(kOpCtl) & kOpValid, kOpValid);
  EXPECT_FALSE(platform.nmi_ready(0));
  platform.write_apic(0, kExtendedLvt, kLvtNmi);
  platform.write_apic(0, kLvtpc, kLvtNmi | kLvtMasked);
  wrmsr(kOpCtl, kOpOn | kEvery160);
  run(work(200, {}));
  EXPECT_EQ(seen(Kind::nmi_latched), Words{360});
  EXPECT_EQ(platform.read_apic(0, kExtendedLvt), kLvtNmi);
}

TEST_F(IbsSampling, BothSamplersIgnoreTheGlobalRegisters) {
  wrmsr(msr::kAmdGlobalCtl, 0);
  wrmsr(msr::kAmdStatusSet, bit(59));
  wrmsr(kFetchCtl, kFetchOn | 1);
  wrmsr(kOpCtl, kOpOn | kEvery160);
  count(kInstructions, 200);
  EXPECT_EQ(seen(Kind::overflow), (Words{16, 160}));
  EXPECT_EQ(rdmsr(msr::kAmdStatus), bit(59));
}

TEST_F(IbsSampling, TheLatencyFilterGivesOnlyLoadsSlowerThanItsThreshold) {
  constexpr std::uint64_t kLoadThatMisses = bit(0) | bit(7);
  for (std::uint64_t threshold = 0; threshold < 16; ++threshold) {
    wrmsr(kOpCtl, bit(63) | threshold << 59 | kOpOn | kEvery160);
    run(work(160, {}));
    EXPECT_EQ(rdmsr(kOpData3) & kLoadThatMisses, kLoadThatMisses) << threshold;
    EXPECT_GT(field(rdmsr(kOpData3), 47, 32), 128 * (threshold + 1));
  }
  EXPECT_EQ(seen(Kind::overflow).size(), 16U);
}

TEST_F(IbsSampling, GoingOfflineCanStopAndClearIt) {
  choose("offline-registers", "reset");
  wrmsr(kFetchCtl, kFetchOn | 1);
  wrmsr(kOpCtl, kOpOn | kEvery160);
  count(kInstructions, 100);
  platform.go_offline(0);
  count(kInstructions, 1000);
  EXPECT_EQ((Words{rdmsr(kFetchCtl), rdmsr(kFetchAddress), rdmsr(kOpCtl)}), (Words{0, 0, 0}));
  EXPECT_EQ(seen(Kind::overflow), Words{16});
}

}  // namespace
}  // namespace pmusim::model
