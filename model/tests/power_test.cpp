#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

constexpr std::uint32_t kSmiCount = 0x34;
constexpr std::uint32_t kMperf = 0xe7;
constexpr std::uint32_t kAperf = 0xe8;
constexpr std::uint32_t kPackageC6 = 0x3f9;
constexpr std::uint32_t kCoreC6 = 0x3fd;
constexpr std::uint32_t kUnits = 0x606;
constexpr std::uint32_t kPackageEnergy = 0x611;
constexpr std::uint32_t kMemoryEnergy = 0x619;
constexpr std::uint32_t kPlatformEnergy = 0x64d;
constexpr std::uint32_t kAmdUnits = 0xc0010299;
constexpr std::uint32_t kAmdCoreEnergy = 0xc001029a;
constexpr std::uint32_t kAmdPackageEnergy = 0xc001029b;

class Power : public BenchTest {
 protected:
  Power() { power_on("skylake-x", 4); }

  std::uint64_t steps_in_a_second(std::uint32_t address) {
    const std::uint64_t before = rdmsr(address);
    idle(choices.frequency_hz);
    return rdmsr(address) - before;
  }
};

using Offline = BenchTest;

TEST_F(Power, EnergyCountsInTheUnitThatItsRegisterGives) {
  EXPECT_EQ((Words{rdmsr(kUnits), steps_in_a_second(kPackageEnergy)}), (Words{0xa0e03, 120 << 14}));
  power_on("zen4");
  EXPECT_EQ((Words{rdmsr(kAmdUnits), steps_in_a_second(kAmdPackageEnergy),
                   steps_in_a_second(kAmdCoreEnergy)}),
            (Words{0xa1003, 120 << 16, 2 << 16}));
}

TEST_F(Power, SomeServersHaveAFixedUnitForOneDomain) {
  const auto steps_on = [this](const char* cpu, std::uint32_t address) {
    power_on(cpu);
    return steps_in_a_second(address);
  };
  for (const char* cpu : {"haswell", "skylake-x", "icelake-x"}) {
    EXPECT_EQ(steps_on(cpu, kMemoryEnergy), 20U << 16) << cpu;
  }
  EXPECT_EQ(steps_on("sapphirerapids", kMemoryEnergy), 20U << 14);
  EXPECT_EQ(steps_on("sapphirerapids", kPlatformEnergy), 150U);
  EXPECT_EQ(steps_on("alderlake", kPlatformEnergy), 150U << 14);
}

TEST_F(Power, EnergyWrapsAt32BitsAndItsOdometerDoesNot) {
  choose("energy-start", "0xffffff00");
  EXPECT_EQ(rdmsr(kPackageEnergy), 0xffffff00);
  idle(choices.frequency_hz);
  EXPECT_EQ(rdmsr(kPackageEnergy, 3), (120U << 14) - 0x100);
  EXPECT_EQ(platform.odometer(0, FreeCounter::package_energy), 120ULL << 32);
}

TEST_F(Power, EnergyAndResidencyAreReadOnlyAndEachVendorHasItsOwn) {
  for (const std::uint32_t address : {kUnits, kPackageEnergy, kCoreC6, kSmiCount}) {
    power_on("skylake-x");
    EXPECT_TRUE(platform.read_msr(0, address)) << std::hex << address;
    EXPECT_FALSE(platform.write_msr(0, address, 0)) << std::hex << address;
    power_on("zen4");
    EXPECT_FALSE(platform.read_msr(0, address)) << std::hex << address;
  }
  power_on("skylake-x");
  EXPECT_FALSE(platform.read_msr(0, kAmdPackageEnergy));
}

TEST_F(Power, AperfAndMperfCountOneThreadsWorkIn64Bits) {
  for (const char* cpu : {"skylake-x", "zen4"}) {
    power_on(cpu, 2);
    run(work(bit(33), {}), 1);
    idle(500);
    platform.start_work(1, work(100, {}, Ring::kernel));
    idle(7);
    EXPECT_EQ((Words{rdmsr(kAperf, 1), rdmsr(kMperf, 1), rdmsr(kAperf, 0)}),
              (Words{bit(33) + 7, bit(33) + 7, 0}))
        << cpu;
  }
}

TEST_F(Power, ResidencyGrowsWhileIdleAndIsSharedByACoreOrAPackage) {
  constexpr Cycle kLong = bit(40);
  for (const unsigned cpu : {0, 1, 2, 3}) {
    platform.start_work(cpu, work(cpu < 2 ? 1000 + kLong : 1000, {}));
  }
  idle(1000);
  EXPECT_EQ((Words{rdmsr(kCoreC6, 2), rdmsr(kPackageC6)}), (Words{0, 0}));
  idle(kLong);
  EXPECT_EQ((Words{rdmsr(kCoreC6, 0), rdmsr(kCoreC6, 1), rdmsr(kCoreC6, 2), rdmsr(kCoreC6, 3)}),
            (Words{0, 0, kLong / 8, kLong / 8}));
  const std::uint64_t before = rdmsr(kPackageC6, 0);
  idle(kLong);
  EXPECT_EQ((Words{rdmsr(kPackageC6, 0), rdmsr(kPackageC6, 3)}), Words(2, before + kLong / 8));
}

TEST_F(Offline, ByDefaultACpuKeepsItsRegisters) {
  program(0, kBranches | kOn, 40);
  platform.go_offline(0);
  count(kBranches, 2);
  EXPECT_EQ((Words{rdmsr(msr::kSelect), rdmsr(msr::kPmc)}), (Words{kBranches | kOn, 42}));
}

TEST_F(Offline, AResetClearsThatCpusCountersAndTheyCanBeUsedAgain) {
  choose("offline-registers", "reset");
  for (const char* cpu : {"skylake-x", "zen4"}) {
    SCOPED_TRACE(cpu);
    power_on(cpu, 2);
    const bool intel = profile.vendor == Vendor::intel;
    const std::uint32_t counter = intel ? msr::kPmc : msr::kAmdCounter;
    program(0, kBranches | kOn, minus(1));
    program(0, kBranches | kOn, 7, 1);
    wrmsr(msr::kDebugCtl, bit(11));
    count(kBranches, 5);
    platform.go_offline(0);
    count(kBranches, 5);
    EXPECT_EQ((Words{rdmsr(counter), rdmsr(intel ? msr::kSelect : msr::kAmdSelect),
                     rdmsr(intel ? msr::kStatus : msr::kAmdStatus), rdmsr(msr::kDebugCtl)}),
              Words(4, 0));
    program(0, kBranches | kOn, 0);
    count(kBranches, 3);
    EXPECT_EQ((Words{rdmsr(counter), rdmsr(counter, 1)}), (Words{3, 7}));
  }
}

}  // namespace
}  // namespace pmusim::model
