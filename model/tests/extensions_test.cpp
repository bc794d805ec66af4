#include "model/platform/msr_names.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

constexpr std::uint64_t low_half_of_minus(std::uint64_t period) {
  return field(minus(period), 31, 0);
}

class Metrics : public BenchTest {
 protected:
  void start(const char* cpu) {
    power_on(cpu);
    wrmsr(msr::kFixedCtrl, 0x2000);
    wrmsr(msr::kGlobalCtrl, bit(48) | bit(35));
  }
  static Rate slots_of(unsigned metric, std::uint64_t numerator, std::uint64_t denominator = 1) {
    return {topdown_signal(metric), numerator, denominator};
  }
};

TEST_F(Metrics, SlotsAdvanceAtTheCoresWidthAndTheBackEndHasTheRest) {
  const auto shares_on = [this](const char* cpu, std::uint64_t width) {
    start(cpu);
    run(work(10, {slots_of(0, 2 * width, 5), slots_of(2, width, 5), slots_of(6, width, 5)}));
    run(work(10, {slots_of(0, 1)}, Ring::kernel));
    EXPECT_EQ(rdmsr(msr::kFixed + 3), 10 * width);
    EXPECT_EQ(platform.topdown(0).metrics[kBackEndBound], 4 * width);
    return rdmsr(msr::kMetrics);
  };
  EXPECT_EQ(shares_on("icelake-x", 5), 0x66'33'00'66U);
  EXPECT_EQ(shares_on("sapphirerapids", 6), 0x00'33'00'00'66'33'00'66U);
  EXPECT_EQ(shares_on("lunarlake", 8), 0x00'33'00'00'66'33'00'66U);
}

TEST_F(Metrics, AWriteRebuildsTheAccumulatorsButNotTheOdometers) {
  start("icelake-x");
  run(work(7, {slots_of(2, 5)}));
  wrmsr(msr::kFixed + 3, 50);
  wrmsr(msr::kMetrics, 0x03'00'00'fc);
  EXPECT_EQ(rdmsr(msr::kMetrics), 0x03'00'00'fcU);
  platform.start_work(0, work(100, {slots_of(1, 5)}));
  idle(20);
  EXPECT_EQ(rdmsr(msr::kMetrics), 0x01'00'aa'54U);
  wrmsr(msr::kGlobalCtrl, bit(35));
  idle(20);
  const TopdownSlots truth = platform.topdown(0);
  EXPECT_EQ((Words{truth.slots, truth.metrics[0], truth.metrics[1], truth.metrics[2]}),
            (Words{135, 0, 100, 35}));
}

TEST_F(Metrics, RoundingAndTheOverflowBitAreChoices) {
  start("lunarlake");
  run(work(1, {slots_of(0, 1)}));
  EXPECT_EQ(rdmsr(msr::kMetrics), 0xdf'00'00'20U);
  choose("metrics-rounding", "down");
  EXPECT_EQ(rdmsr(msr::kMetrics), 0xe0'00'00'1fU);
  for (const char* rule : {"never", "with-slots"}) {
    EXPECT_FALSE(has_bit(rdmsr(msr::kStatus), 48));
    choose("metrics-overflow", rule);
    wrmsr(msr::kFixed + 3, minus(1));
    run(work(1, {}));
  }
  EXPECT_EQ(rdmsr(msr::kStatus), bit(48) | bit(35));
}

class ArchPebs : public BenchTest {
 protected:
  static constexpr std::uint64_t kPebsOn = bit(63);

  ArchPebs() {
    power_on("pantherlake");
    wrmsr(msr::kPebsBase, kBufferAddress);
  }
  void sample_loads(std::uint64_t config, std::uint64_t period) {
    wrmsr(msr::kCfgC + 4 * 2, kPebsOn | config);
    program(2, kLoads | kOn, minus(period));
  }
};

TEST_F(ArchPebs, WritesAtTheIndexReloadsFromCfgCAndSetsBit54) {
  wrmsr(msr::kPebsIndex, bit(32) | std::uint64_t{128 / 16} << 36);
  sample_loads(low_half_of_minus(3), 3);
  EXPECT_EQ(platform.records_until_threshold({Unit::core, 2, 0}), 2U);
  count(kLoads, 8);
  EXPECT_EQ(words(kBufferAddress + 64, 5), (Words{bit(63) | bit(30) | 64, 0, kWorkIp + 7, 4, 8}));
  EXPECT_EQ(
      (Words{field(rdmsr(msr::kPebsIndex), 31, 0), rdmsr(msr::kStatus), rdmsr(msr::kPmc + 2)}),
      (Words{128, bit(54), minus(3)}));
  EXPECT_EQ(seen(Kind::nmi_latched), Words{8});
  wrmsr(msr::kStatusReset, bit(54));
  EXPECT_FALSE(platform.write_msr(0, msr::kPebsEnable, 0));
  EXPECT_EQ(msr_name(profile, 0x1987), "V6_FX1_CFG_C");
}

TEST_F(ArchPebs, PacksAllGroupsAndSnapshotsOnlyCountersThatAllowIt) {
  const std::uint64_t groups = bits(62, 61) | bit(49) | bits(41, 40) | bits(38, 36);
  wrmsr(msr::kFixed + 3, 60);
  wrmsr(msr::kMetrics, 0xff);
  program(4, kLoads | kOn, 40);
  wrmsr(msr::kCfgC + 4 * 4, bit(35));
  sample_loads(groups, 2);
  count(kLoads, 3);
  const std::uint64_t lbrs = 16 + 48 + 64 + 160 + 272;
  const std::uint64_t counters = lbrs + 48 + 32 * 24;
  EXPECT_EQ(words(kBufferAddress, 1)[0], bit(63) | bit(30) | groups | (counters + 48));
  EXPECT_EQ(words(kBufferAddress + 128 + 8, 1)[0], kWorkIp + 3);
  EXPECT_EQ(words(kBufferAddress + lbrs + 16, 1)[0], 32U);
  EXPECT_EQ(words(kBufferAddress + counters, 5), (Words{bit(4), 3, 43, 60, 0xff}));
  EXPECT_EQ(rdmsr(msr::kPmc + 2), 0U);
}

TEST_F(ArchPebs, AnAssistThatClearingCfgCCompletesHasTheOldReloadValue) {
  choose("assist-delay", "100");
  sample_loads(low_half_of_minus(3), 3);
  count(kLoads, 4);
  EXPECT_EQ(seen(Kind::pebs_record), Words{});
  wrmsr(msr::kCfgC + 4 * 2, 0);
  EXPECT_EQ(seen(Kind::pebs_record).size(), 1U);
  EXPECT_EQ(rdmsr(msr::kPmc + 2), minus(3));
}

TEST_F(ArchPebs, AFullBufferSaysSoUntilTheIndexIsWritten) {
  wrmsr(msr::kPebsIndex, 4096 - 64);
  sample_loads(low_half_of_minus(1), 1);
  count(kLoads, 50);
  EXPECT_EQ(rdmsr(msr::kPebsIndex), bit(31) | 4096);
  wrmsr(msr::kPebsIndex, 0);
  count(kLoads, 1);
  EXPECT_EQ(seen(Kind::pebs_record), (Words{2, 51}));
}

class AutoReload : public BenchTest {
 protected:
  AutoReload() {
    core_type = 1;
    power_on("lunarlake");
  }
  void reload(unsigned index, std::uint64_t select, std::uint64_t period, std::uint64_t causes) {
    wrmsr(msr::kCfgB + 4 * index, causes);
    wrmsr(msr::kCfgC + 4 * index, low_half_of_minus(period));
    program(index, select, minus(period));
  }
};

TEST_F(AutoReload, TheFasterCounterKeepsTheSlowerFromOverflowing) {
  reload(2, kLoads | kOn | kInt, 10, bit(3));
  reload(3, kBranches | kOn, 7, bit(3));
  run(work(6, {rate(kLoads), rate(kBranches, 3)}));
  EXPECT_EQ(seen(Kind::pebs_reload, &Observation::detail), (Words{3, 2, 3, 2}));
  EXPECT_TRUE(log.back().is_automatic);
  EXPECT_EQ((Words{rdmsr(msr::kStatus), rdmsr(msr::kPmc + 2), rdmsr(msr::kPmc + 3)}),
            (Words{0, minus(10), minus(7)}));
  count(kLoads, 10);
  EXPECT_EQ(rdmsr(msr::kStatus), bit(2));
}

TEST_F(AutoReload, APebsCounterReloadsOthersWithItsAssist) {
  set_up_buffer(0x4000, 0x3000);
  reload(2, kLoads | kOn, 10, bit(3));
  program_pebs(3, kLoads | kOn, 4);
  count(kLoads, 5);
  EXPECT_EQ(seen(Kind::pebs_reload), (Words{5, 5}));
  EXPECT_EQ(rdmsr(msr::kPmc + 2), minus(10));
}

TEST_F(AutoReload, WhetherAStoppedCounterIsReloadedIsAChoice) {
  reload(3, kBranches | kOn, 1, bit(3));
  reload(2, kLoads, 10, bit(3));
  wrmsr(msr::kWidePmc + 2, 5);
  choose("reload-when-stopped", "skips");
  count(kBranches, 1);
  EXPECT_EQ(rdmsr(msr::kPmc + 2), 5U);
  choose("reload-when-stopped", "reloads");
  count(kBranches, 1);
  EXPECT_EQ(rdmsr(msr::kPmc + 2), minus(10));
}

TEST_F(AutoReload, OnlyTheCountersThatCpuidNamesTakePart) {
  EXPECT_FALSE(platform.write_msr(0, msr::kCfgB, 0));
  EXPECT_FALSE(platform.write_msr(0, msr::kCfgB + 4 * 2, bit(0)));
  EXPECT_FALSE(platform.write_msr(0, msr::kCfgC + 4 * 2, bit(63)));
}

class Siblings : public BenchTest {
 protected:
  Siblings() { power_on("haswell", 4); }
};

TEST_F(Siblings, AnyThreadCountsBothThreadsEventsButEachCycleOnce) {
  platform.start_work(1, work(30, {rate(kBranches, 2)}));
  platform.start_work(2, work(30, {rate(kBranches)}));
  idle(10);
  program(0, kBranches | kOn | kAnyThread | kInt, minus(35));
  program(1, kBranches | kOn, 0);
  wrmsr(msr::kFixedCtrl, 0x60);
  wrmsr(msr::kGlobalCtrl, bit(33) | 0b11);
  count(kBranches, 5);
  idle(100);
  EXPECT_EQ(seen(Kind::nmi_latched), Words{25});
  EXPECT_EQ((Words{platform.counter({}).odometer, rdmsr(msr::kPmc + 1), rdmsr(msr::kFixed + 1)}),
            (Words{45, 5, 20}));
}

TEST_F(Siblings, ADeprecatedAnyThreadDoesNothingOrFaults) {
  power_on("icelake-x", 2);
  program(0, kBranches | kOn | kAnyThread, 0);
  run(work(5, {rate(kBranches)}), 1);
  EXPECT_EQ(rdmsr(msr::kPmc), 0U);
  choose("deprecated-any-thread", "faults");
  EXPECT_FALSE(platform.write_msr(0, msr::kSelect, kAnyThread));
  EXPECT_FALSE(platform.write_msr(0, msr::kFixedCtrl, 0x4));
}

TEST_F(Siblings, TheErratumChangesTheValueButNotTheOdometer) {
  program(0, kBranches | kOn, 0);
  program(1, kBranches | kOn, 0);
  program(0, kLoads | kOn, 0, 1);
  program(1, kInstructions | kOn, 0, 1);
  platform.start_work(1, work(10, {rate(kLoads), rate(kInstructions)}));
  idle(3);
  choose("sibling-corruption", "on");
  idle(20);
  EXPECT_EQ((Words{rdmsr(msr::kPmc), platform.counter({}).odometer, rdmsr(msr::kPmc + 1),
                   rdmsr(msr::kPmc, 1)}),
            (Words{7, 0, 0, 10}));
}

TEST_F(Siblings, RestoreUndoesWhatTheSiblingsWorkDid) {
  program(0, kBranches | kOn | kAnyThread, 0);
  const auto saved = platform.save();
  run(work(5, {rate(kBranches)}), 1);
  platform.restore(*saved);
  EXPECT_EQ(rdmsr(msr::kPmc), 0U);
}

}  // namespace
}  // namespace pmusim::model
