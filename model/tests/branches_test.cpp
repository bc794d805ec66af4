#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

constexpr std::uint32_t kLbrSelect = 0x1c8;
constexpr std::uint32_t kTos = 0x1c9;
constexpr std::uint32_t kFrom = 0x680;
constexpr std::uint32_t kTo = 0x6c0;
constexpr std::uint32_t kInfo = 0xdc0;
constexpr std::uint32_t kArchCtl = 0x14ce;
constexpr std::uint32_t kArchDepth = 0x14cf;
constexpr std::uint32_t kArchFrom = 0x1500;
constexpr std::uint32_t kArchTo = 0x1600;
constexpr std::uint32_t kArchInfo = 0x1200;
constexpr std::uint32_t kAmdLbrSelect = 0xc000010e;
constexpr std::uint32_t kAmdDebugConfig = 0xc000010f;
constexpr std::uint32_t kAmdFrom = 0xc0010300;

constexpr std::uint64_t kArchEverything = bits(22, 16) | bits(2, 0);
constexpr std::uint64_t kFreezeOnPmi = bit(11);
constexpr std::uint64_t kFrozen = bit(58);
constexpr std::uint64_t kKernelText = 0xffffffff81000000;
constexpr BranchStream kMadeUp{.code = 0x10000000};

// One profile for each of the three designs.
constexpr const char* kDesigns[] = {"skylake-x", "sapphirerapids", "zen4"};

Branch branch(std::uint64_t from, BranchKind kind = BranchKind::jump,
              bool is_mispredicted = false) {
  return {from, from + 0x100, kind, is_mispredicted};
}

std::uint64_t source_of(std::uint64_t number) {
  return kMadeUp.numbered(number).from;
}

class BranchRecords : public BenchTest {
 protected:
  using enum BranchKind;

  bool is_amd() const { return profile.vendor == Vendor::amd; }
  bool is_architectural() const { return platform.peek_msr(0, kArchCtl).has_value(); }

  void set_recording(bool on) {
    if (is_amd()) {
      wrmsr(kAmdDebugConfig, on ? bit(6) : 0);
    } else if (is_architectural()) {
      wrmsr(kArchCtl, with_bit(kArchEverything, 0, on));
    } else {
      wrmsr(msr::kDebugCtl, with_bit(rdmsr(msr::kDebugCtl), 0, on));
    }
  }

  void start(const char* cpu) {
    power_on(cpu);
    set_recording(true);
  }

  void take(const std::vector<Branch>& branches, Ring ring = Ring::user) {
    Work piece = work(1, {}, ring);
    piece.branches.real = branches;
    run(piece);
  }

  std::uint32_t branch_event() const { return is_amd() ? 0xc2 : kBranches; }

  // One branch in each cycle.
  Work made_up(Cycle cycles, std::uint64_t first = 0) const {
    Work piece = work(cycles, {rate(branch_event())});
    piece.branches = {.code = kMadeUp.code, .first = first};
    return piece;
  }

  // The newest come first. The flags in the top bits are left out.
  Words sources(unsigned length) {
    Words result;
    for (unsigned age = 0; age < length; ++age) {
      const unsigned depth = platform.peek_msr(0, kFrom + 16) ? 32 : 16;
      const std::uint32_t address = is_amd()             ? kAmdFrom + 2 * age
                                    : is_architectural() ? kArchFrom + age
                                                         : kFrom + (rdmsr(kTos) - age) % depth;
      result.push_back(field(rdmsr(address), 47, 0));
    }
    return result;
  }
};

TEST_F(BranchRecords, HaswellKeepsItsFlagsInTheSource) {
  start("haswell");
  take({branch(kKernelText), branch(0x20, conditional, true)}, Ring::kernel);
  EXPECT_EQ((Words{rdmsr(kTos), rdmsr(kFrom + 1), rdmsr(kTo + 1), rdmsr(kFrom + 2)}),
            (Words{2, kKernelText & bits(60, 0), kKernelText + 0x100, bit(63) | 0x20}));
  EXPECT_FALSE(platform.read_msr(0, kInfo));
}

TEST_F(BranchRecords, SkylakeKeepsItsFlagsInTheInfoRegister) {
  start("skylake-x");
  take({branch(kKernelText), branch(0x20, conditional, true)}, Ring::kernel);
  EXPECT_EQ((Words{rdmsr(kFrom + 1), rdmsr(kInfo + 1), rdmsr(kFrom + 2), rdmsr(kInfo + 2)}),
            (Words{kKernelText, 0, 0x20, bit(63)}));
}

TEST_F(BranchRecords, ArchitecturalRecordsShiftAndGiveTheType) {
  start("sapphirerapids");
  take({branch(1, conditional, true), branch(2, indirect_jump), branch(3, jump),
        branch(4, indirect_call), branch(5, call), branch(6, ret)});
  EXPECT_EQ((Words{rdmsr(kArchFrom), rdmsr(kArchTo)}), (Words{6, 0x106}));
  Words top_bytes;
  for (unsigned age = 0; age < 6; ++age) {
    top_bytes.push_back(rdmsr(kArchInfo + age) >> 56);
  }
  EXPECT_EQ(top_bytes, (Words{5, 4, 3, 2, 1, 0x80}));
}

TEST_F(BranchRecords, AmdMarksItsSixteenPairsValidAndMispredicted) {
  start("zen4");
  take({branch(kKernelText), branch(0x20, conditional, true)}, Ring::kernel);
  EXPECT_EQ((Words{rdmsr(kAmdFrom), rdmsr(kAmdFrom + 1)}),
            (Words{bit(63) | 0x20, bit(63) | 0x120}));
  EXPECT_EQ((Words{rdmsr(kAmdFrom + 2), rdmsr(kAmdFrom + 3), rdmsr(kAmdFrom + 5)}),
            (Words{kKernelText & ~bit(63), (kKernelText + 0x100) & ~bits(62, 61), 0}));
  run(made_up(20));
  EXPECT_EQ(sources(16).back(), source_of(4));
  EXPECT_FALSE(platform.read_msr(0, kAmdFrom + 32));
}

TEST_F(BranchRecords, TheTopOfStackCountsEveryRecordedBranchAndWraps) {
  start("haswell");
  wrmsr(kLbrSelect, bit(2));
  std::vector<Branch> branches;
  for (std::uint64_t from = 1; from <= 37; ++from) {
    branches.push_back(branch(from));
    branches.push_back(branch(0x80, conditional));
  }
  take(branches);
  EXPECT_EQ((Words{rdmsr(kTos), rdmsr(kFrom + 5), rdmsr(kFrom + 6)}), (Words{5, 37, 22}));
}

TEST_F(BranchRecords, EachFilterBitConcernsOneKindOfBranch) {
  struct Bits {
    BranchKind kind;
    unsigned suppresses;
    unsigned allows;
  };
  constexpr Bits kBits[] = {{conditional, 2, 16}, {call, 3, 19},          {indirect_call, 4, 20},
                            {ret, 5, 21},         {indirect_jump, 6, 18}, {jump, 7, 17}};
  std::vector<Branch> one_of_each;
  for (const Bits& each : kBits) {
    one_of_each.push_back(branch(each.allows, each.kind));
  }
  for (const char* cpu : kDesigns) {
    for (const Bits& only : kBits) {
      start(cpu);
      if (is_architectural()) {
        wrmsr(kArchCtl, bit(only.allows) | bits(2, 0));
      } else {
        wrmsr(is_amd() ? kAmdLbrSelect : kLbrSelect, bits(7, 2) & ~bit(only.suppresses));
      }
      take(one_of_each);
      EXPECT_EQ(sources(2), (Words{only.allows, 0})) << cpu;
    }
  }
}

TEST_F(BranchRecords, TheRingsAreFilteredApart) {
  for (const char* cpu : kDesigns) {
    for (const bool wants_user : {false, true}) {
      start(cpu);
      if (is_architectural()) {
        wrmsr(kArchCtl, kArchEverything & ~bit(wants_user ? 1 : 2));
      } else {
        wrmsr(is_amd() ? kAmdLbrSelect : kLbrSelect, bit(wants_user ? 0 : 1));
      }
      take({branch(1)}, Ring::kernel);
      take({branch(2)}, Ring::user);
      EXPECT_EQ(sources(2), (Words{wants_user ? 2U : 1U, 0})) << cpu;
    }
  }
}

TEST_F(BranchRecords, OnlyBranchesTakenWhileEnabledAreRecorded) {
  for (const char* cpu : kDesigns) {
    power_on(cpu);
    platform.start_work(0, made_up(100));
    idle(10);
    set_recording(true);
    idle(2);
    set_recording(false);
    idle(88);
    EXPECT_EQ(sources(3), (Words{source_of(11), source_of(10), 0})) << cpu;
  }
}

TEST_F(BranchRecords, WritingTheDepthClearsTheRecordsAndLimitsThem) {
  start("sapphirerapids");
  run(made_up(40));
  wrmsr(kArchDepth, 32);
  EXPECT_EQ(sources(32), Words(32, 0));
  wrmsr(kArchDepth, 8);
  run(made_up(40));
  EXPECT_EQ(sources(8).back(), source_of(32));
  // What lies beyond the depth either does not exist or stays empty.
  EXPECT_EQ(platform.read_msr(0, kArchFrom + 8).value_or(0), 0U);
}

TEST_F(BranchRecords, InACallStackAReturnRemovesItsCall) {
  for (const char* cpu : {"haswell", "sapphirerapids"}) {
    start(cpu);
    is_architectural() ? wrmsr(kArchCtl, bits(21, 19) | bits(3, 0)) : wrmsr(kLbrSelect, 0x3c4);
    std::vector<Branch> branches = {branch(1, call), branch(2, indirect_call)};
    // More come and go than there are records.
    for (int leaf = 0; leaf < 40; ++leaf) {
      branches.insert(branches.end(), {branch(3, call), branch(4), branch(5, ret)});
    }
    take(branches);
    EXPECT_EQ(sources(3), (Words{2, 1, 0})) << cpu;
    take({branch(6, ret), branch(7, call)});
    EXPECT_EQ(sources(3), (Words{7, 1, 0})) << cpu;
  }
}

// The recorder skips over most of a long run, which must not show.
TEST_F(BranchRecords, ALongRunLeavesWhatManyShortOnesDo) {
  for (const std::uint64_t select : {0x0, 0xdc, 0x3c4}) {
    const auto after_pieces_of = [&](Cycle length) {
      start("skylake-x");
      wrmsr(kLbrSelect, select);
      for (Cycle done = 0; done < 3003; done += length) {
        run(made_up(length, done));
      }
      Words result = sources(32);
      result.push_back(rdmsr(kTos));
      return result;
    };
    const Words at_once = after_pieces_of(3003);
    EXPECT_NE(at_once[0], 0U) << select;
    EXPECT_EQ(at_once, after_pieces_of(77)) << select;
  }
}

TEST_F(BranchRecords, APmiFreezesThemUntilItsStatusBitIsCleared) {
  for (const char* cpu : kDesigns) {
    SCOPED_TRACE(cpu);
    power_on(cpu);
    wrmsr(msr::kDebugCtl, kFreezeOnPmi);
    set_recording(true);
    program(0, branch_event() | kOn | kInt, minus(5));
    program(1, branch_event() | kOn, minus(2));  // wraps without a PMI
    platform.start_work(0, made_up(21));
    idle(20);
    EXPECT_EQ(rdmsr(is_amd() ? msr::kAmdStatus : msr::kStatus), kFrozen | 0b11);
    wrmsr(is_amd() ? msr::kAmdStatusClear : msr::kStatusReset, kFrozen);
    idle(1);
    EXPECT_EQ(sources(2), (Words{source_of(20), source_of(4)}));
  }
}

TEST_F(BranchRecords, BeforeVersionFourAFreezeClearsTheEnableBit) {
  for (const bool freezes : {false, true}) {
    power_on("haswell");
    wrmsr(msr::kDebugCtl, freezes ? kFreezeOnPmi | 1 : 1);
    program(0, kBranches | kOn | kInt, minus(5));
    run(made_up(20));
    EXPECT_EQ((Words{rdmsr(msr::kDebugCtl), rdmsr(msr::kStatus), sources(1)[0]}),
              (Words{freezes ? kFreezeOnPmi : 1, 1, source_of(freezes ? 4 : 19)}));
  }
}

TEST_F(BranchRecords, AnAdaptivePebsRecordHasThoseUpToItsTriggerNewestFirst) {
  for (const char* cpu : {"icelake-x", "sapphirerapids"}) {
    start(cpu);
    set_up_buffer(0x4000, 0x3000);
    wrmsr(msr::kDataCfg, bit(3) | 1 << 24);
    program_pebs(1, kBranches | kOn | kAdaptive, 36);
    run(made_up(50));
    EXPECT_EQ(bytes_buffered(), 32U + 2 * 24) << cpu;
    const Branch last = kMadeUp.numbered(36);    // a mispredicted conditional one
    const Branch before = kMadeUp.numbered(35);  // a return
    EXPECT_EQ(words(kBufferAddress + 32, 6),
              (Words{last.from, last.to, bit(63), before.from, before.to,
                     is_architectural() ? 5ULL << 56 : 0}))
        << cpu;
  }
}

TEST_F(BranchRecords, AnArchitecturalPebsRecordHasThemAfterAHeader) {
  start("pantherlake");
  wrmsr(msr::kPebsBase, kBufferAddress);
  wrmsr(msr::kCfgC + 4 * 2, bit(63) | bit(40));  // eight entries
  program(2, kBranches | kOn, minus(19));
  run(made_up(30));
  const Words entries = words(kBufferAddress + 64 + 48, 3 * 8 + 1);
  EXPECT_EQ((Words{entries[0], entries[1], entries[21], entries[24]}),
            (Words{source_of(19), kMadeUp.numbered(19).to, source_of(12), 0}));
}

TEST_F(BranchRecords, GoingOfflineCanStopAndClearThem) {
  choose("offline-registers", "reset");
  for (const char* cpu : kDesigns) {
    start(cpu);
    run(made_up(10));
    EXPECT_EQ(sources(1), Words{source_of(9)}) << cpu;
    platform.go_offline(0);
    run(made_up(10));
    EXPECT_EQ(sources(16), Words(16, 0)) << cpu;
  }
}

}  // namespace
}  // namespace pmusim::model
