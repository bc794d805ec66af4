#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

class Pebs : public BenchTest {
 protected:
  Pebs() { set_up_buffer(0x4000, 0x3000); }

  // Leaves counter 0 triggered, with its assist 10 cycles away.
  void trigger_with_delay() {
    choose("assist-delay", "10");
    program_pebs(0, kLoads | kOn, 2);
    count(kLoads, 3);
    EXPECT_TRUE(platform.counter({}).assist_pending);
  }
};

TEST_F(Pebs, TheOccurrenceAfterTheWrapTriggers) {
  program_pebs(0, kLoads | kOn, 3);
  count(kLoads, 3);
  EXPECT_TRUE(platform.counter({}).pebs_armed);
  EXPECT_EQ((Words{rdmsr(msr::kStatus), bytes_buffered()}), (Words{1, 0}));
  log.clear();
  run(work(4, {rate(kLoads, 1, 4)}));
  EXPECT_EQ(kinds(),
            (Kinds{Kind::pebs_trigger, Kind::pebs_record, Kind::pebs_stored, Kind::pebs_reload}));
  EXPECT_EQ(seen(Kind::pebs_reload, &Observation::detail), Words{1});
  EXPECT_EQ(words(kBufferAddress, 4), (Words{32ULL << 48, kWorkIp + 3, 1, 7}));
  EXPECT_EQ((Words{rdmsr(msr::kStatus), rdmsr(msr::kPmc)}), (Words{0, minus(3)}));
}

TEST_F(Pebs, WithPreciseDistributionTheWrapTriggers) {
  put(kDsAddress + 0x140, minus(5));
  wrmsr(msr::kFixed, minus(3));
  wrmsr(msr::kFixedCtrl, 0x2);
  wrmsr(msr::kGlobalCtrl, bit(32));
  wrmsr(msr::kPebsEnable, bit(32));
  count(kInstructions, 13);
  EXPECT_EQ(seen(Kind::pebs_record), (Words{3, 8, 13}));
}

TEST_F(Pebs, SkylakeDistributesOneEventOnOneCounterAndWritesFormatThree) {
  power_on("skylake-x");
  set_up_buffer(0x4000, 0x3000);
  program_pebs(0, 0x01c0 | kOn, 3);
  program_pebs(1, 0x01c0 | kOn, 3);
  count(kInstructions, 4);
  EXPECT_EQ(seen(Kind::pebs_record), (Words{3, 4}));
  EXPECT_EQ(bytes_buffered(), 400U);
  const Words record = words(kBufferAddress, 25);
  EXPECT_EQ((Words{record[1], record[18], record[22], record[24]}),
            (Words{kWorkIp + 3, 0b10, kWorkIp + 2, 3}));
}

TEST_F(Pebs, FormatTwoRecordsTheWholeStatus) {
  power_on("haswell");
  set_up_buffer(0x4000, 0x3000);
  program_pebs(0, kLoads | kOn, 3);
  program(2, kLoads | kOn, minus(1));
  count(kLoads, 4);
  EXPECT_EQ((Words{bytes_buffered(), words(kBufferAddress + 0x90, 1)[0]}), (Words{192, 0b101}));
}

TEST_F(Pebs, FormatFourKeepsFixedResetValuesElsewhere) {
  power_on("icelake-x");
  set_up_buffer(0x4000, 0x3000);
  put(kDsAddress + 0x88, 77);
  wrmsr(msr::kFixed + 1, minus(1));
  wrmsr(msr::kFixedCtrl, 0x20);
  wrmsr(msr::kGlobalCtrl, bit(33));
  wrmsr(msr::kPebsEnable, bit(33));
  run(work(2, {}));
  EXPECT_EQ(rdmsr(msr::kFixed + 1), 77U);
  EXPECT_FALSE(platform.write_msr(0, msr::kDataCfg, bit(4)));
}

TEST_F(Pebs, PacksAllGroupsAndSnapshotsBeforeTheReload) {
  const std::uint64_t two_lbrs = 1 << 24;
  wrmsr(msr::kDataCfg, 0x3f | two_lbrs | 0b101ULL << 32 | 0b1000ULL << 48);
  wrmsr(msr::kFixed + 3, 60);
  wrmsr(msr::kMetrics, 0xff);
  program(2, kLoads | kOn, 40);
  program_pebs(0, kLoads | kOn | kAdaptive, 2);
  count(kLoads, 3);
  const std::uint64_t counter_group = 32 + 32 + 144 + 256 + 2 * 24;
  const std::uint64_t size = counter_group + 16 + 5 * 8;
  EXPECT_EQ(bytes_buffered(), size);
  EXPECT_EQ(words(kBufferAddress, 1)[0], size << 48 | two_lbrs | 0x3f);
  EXPECT_EQ(words(kBufferAddress + 64 + 8, 1)[0], kWorkIp + 3);
  EXPECT_EQ(words(kBufferAddress + counter_group, 7),
            (Words{0b1000ULL << 32 | 0b101, 3, 1, 43, 60, 60, 0xff}));
  EXPECT_EQ(seen(Kind::pebs_snapshot, &Observation::value), (Words{1, 43, 60}));
}

TEST_F(Pebs, ACounterWithoutItsAdaptiveBitGetsTheBasicGroupAlone) {
  wrmsr(msr::kDataCfg, 0b11);
  program_pebs(0, kLoads | kOn, 2);
  count(kLoads, 3);
  EXPECT_EQ(words(kBufferAddress, 1)[0], 32ULL << 48);
}

TEST_F(Pebs, FetchesTheDsAreaForEachAssist) {
  program_pebs(0, kLoads | kOn, 2);
  count(kLoads, 6);
  put(kIndexAddress, kBufferAddress);
  put(kDsAddress + 0x40, minus(9));
  count(kLoads, 3);
  EXPECT_EQ(seen(Kind::pebs_record, &Observation::detail), (Words{1, 2, 1}));
  EXPECT_EQ(rdmsr(msr::kPmc), minus(9));
}

TEST_F(Pebs, TheThresholdInterrupts) {
  set_up_buffer(0x4000, 70);
  EXPECT_EQ(platform.records_until_threshold({}), std::nullopt);
  program_pebs(0, kLoads | kOn, 1);
  EXPECT_EQ(platform.records_until_threshold({}), 3U);
  count(kLoads, 5);
  EXPECT_FALSE(platform.nmi_ready(0));
  count(kLoads, 1);
  EXPECT_TRUE(platform.nmi_ready(0));
  EXPECT_EQ(rdmsr(msr::kStatus), bit(62));
  EXPECT_EQ(platform.records_until_threshold({}), 0U);
}

TEST_F(Pebs, WhichRecordsPastTheThresholdInterruptIsAChoice) {
  const auto thresholds_with = [this](const char* rule) {
    power_on(kImpreciseLunarLake);
    choose("threshold-pmi", rule);
    set_up_buffer(0x4000, 32);
    program_pebs(0, kLoads | kOn, 1);
    count(kLoads, 4);
    wrmsr(msr::kStatusReset, bit(62));
    count(kLoads, 2);
    return seen(Kind::pebs_threshold);
  };
  EXPECT_EQ(thresholds_with("every-record"), (Words{2, 4, 6}));
  EXPECT_EQ(thresholds_with("when-clear"), (Words{2, 6}));
  EXPECT_EQ(thresholds_with("on-crossing"), Words{2});
}

TEST_F(Pebs, ARecordThatDoesNotFitIsSkippedWithoutAReload) {
  set_up_buffer(63, 0x3000);
  program_pebs(0, kLoads | kOn, 1);
  count(kLoads, 5);
  EXPECT_EQ(seen(Kind::pebs_skipped), Words{4});
  EXPECT_EQ((Words{bytes_buffered(), rdmsr(msr::kPmc), rdmsr(msr::kStatus)}), (Words{32, 2, 1}));
  choose("armed-after-full", "disarms");
  choose("full-buffer", "interrupts");
  count(kLoads, 5);
  EXPECT_EQ(seen(Kind::pebs_skipped), (Words{4, 6}));
  EXPECT_EQ(rdmsr(msr::kStatus), bit(62));
}

TEST_F(Pebs, AFullBufferIsTriedOnceForEachPieceOfWorkAndDoesNotPauseIt) {
  choose("assist-delay", "1");
  set_up_buffer(0, 0x3000);
  program_pebs(0, kLoads | kOn, 1);
  count(kLoads, bit(40));
  Work piece = work(bit(40), {rate(kLoads)});
  piece.pauses_on_event = true;
  run(piece);
  EXPECT_EQ(seen(Kind::pebs_skipped), (Words{3, bit(40) + 2}));
  EXPECT_EQ(seen(Kind::work_ended), Words{bit(41)});
  put(kDsAddress + 0x30, kBufferAddress + 32);
  count(kLoads, 2);
  EXPECT_EQ(bytes_buffered(), 32U);
}

TEST_F(Pebs, ARecordThatStartsBelowTheMaximumCanBeWritten) {
  choose("buffer-bound", "record-start");
  set_up_buffer(33, 0x3000);
  program_pebs(0, kLoads | kOn, 1);
  count(kLoads, 9);
  EXPECT_EQ(bytes_buffered(), 64U);
}

TEST_F(Pebs, FormatTwoHasAnEmptyStatusAfterAnAckOrByChoice) {
  power_on("haswell");
  set_up_buffer(0x4000, 0x3000);
  program_pebs(0, kLoads | kOn, 1);
  count(kLoads, 3);
  wrmsr(msr::kStatusReset, 1);
  count(kLoads, 1);
  choose("record-status", "empty");
  count(kLoads, 2);
  const Words records = words(kBufferAddress, 3 * 24);
  EXPECT_EQ(bytes_buffered(), 3 * 192U);
  EXPECT_EQ((Words{records[18], records[24 + 18], records[48 + 18]}), (Words{1, 0, 0}));
}

TEST_F(Pebs, AnUnmappedAreaOrBufferIsReported) {
  program_pebs(0, kLoads | kOn, 1);
  put(kDsAddress + 0x30, 0x100000);
  put(kIndexAddress, 0x90000);
  count(kLoads, 2);
  wrmsr(msr::kDsArea, 0);
  wrmsr(msr::kWidePmc, minus(1));
  count(kLoads, 2);
  EXPECT_EQ(seen(Kind::memory_fault, &Observation::value), (Words{0x90000, 0x20}));
}

TEST_F(Pebs, TheReloadOverwritesWhatWasCountedDuringTheDelay) {
  trigger_with_delay();
  count(kLoads, 4);
  EXPECT_EQ(platform.next_event(), 13U);
  idle(100);
  EXPECT_EQ(seen(Kind::pebs_record), Words{13});
  EXPECT_EQ(seen(Kind::pebs_record, &Observation::value), Words{kWorkIp + 2});
  EXPECT_EQ(seen(Kind::pebs_reload, &Observation::detail), Words{5});
}

TEST_F(Pebs, WhatStoppingDoesToATriggeredAssistIsAChoice) {
  const auto records_with = [this](const char* rule) {
    power_on(kImpreciseLunarLake);
    choose("assist-when-stopped", rule);
    set_up_buffer(0x4000, 32);
    trigger_with_delay();
    wrmsr(msr::kGlobalCtrl, 0);
    idle(50);
    wrmsr(msr::kGlobalCtrl, 1);
    EXPECT_EQ(seen(Kind::nmi_latched), seen(Kind::pebs_record));
    return seen(Kind::pebs_record);
  };
  EXPECT_EQ(records_with("completes"), Words{3});
  EXPECT_EQ(records_with("cancelled"), Words{});
  EXPECT_EQ(records_with("waits"), Words{53});
  EXPECT_EQ(records_with("late"), Words{13});
}

TEST_F(Pebs, WhetherArmingSurvivesEachWriteIsAChoice) {
  struct Case {
    const char* choice;
    std::uint32_t address;
    std::uint64_t value;
  };
  for (const Case& each :
       {Case{"armed-after-ack", msr::kStatusReset, 1}, Case{"armed-after-write", msr::kWidePmc, 0},
        Case{"armed-after-select", msr::kSelect, kLoads | kOn | kKernel},
        Case{"armed-after-pebs-off", msr::kPebsEnable, 0}}) {
    for (const bool survives : {true, false}) {
      choices = {};
      power_on(kImpreciseLunarLake);
      choose(each.choice, survives ? "survives" : "disarms");
      set_up_buffer(0x4000, 0x3000);
      program_pebs(0, kLoads | kOn, 2);
      count(kLoads, 2);
      wrmsr(each.address, each.value);
      wrmsr(msr::kPebsEnable, 1);
      count(kLoads, 1);
      EXPECT_EQ(bytes_buffered(), survives ? 32U : 0U) << each.choice;
    }
  }
}

TEST_F(Pebs, CountersThatTriggerTogetherShareARecordOrNot) {
  program_pebs(0, kLoads | kOn, 2);
  program_pebs(3, kLoads | kOn, 2);
  count(kLoads, 3);
  choose("simultaneous-assists", "separate");
  count(kLoads, 3);
  const Words records = words(kBufferAddress, 12);
  EXPECT_EQ((Words{records[2], records[6], records[10]}), (Words{0b1001, 0b0001, 0b1000}));
}

TEST_F(Pebs, WhetherAStepPastZeroTriggersIsAChoice) {
  program_pebs(0, kLoads | kOn, 2);
  run(work(2, {rate(kLoads, 3)}));
  choose("step-across-wrap", "triggers");
  run(work(1, {rate(kLoads, 3)}));
  EXPECT_EQ(seen(Kind::pebs_record), (Words{2, 3}));
}

TEST_F(Pebs, WithIntSetTheOverflowPmiFollowsTheAssist) {
  program_pebs(0, kLoads | kOn | kInt, 2);
  count(kLoads, 3);
  EXPECT_EQ(seen(Kind::pmi_raised), Words{3});
}

}  // namespace
}  // namespace pmusim::model
