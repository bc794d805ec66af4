#include <unistd.h>

#include <deque>
#include <set>

#include "harness/drivers/image/tests/image_test.h"
#include "harness/drivers/toolchain/elf_file.h"

namespace pmusim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

class ContextTest : public ImageTest {
 protected:
  static std::vector<std::string> functions_of(const Context& context) {
    std::vector<Address> frames;
    context.backtrace(frames);
    const ElfFile file(built_image());
    std::vector<std::string> names;
    for (const Address frame : frames) {
      ElfFile::Symbol nearest{};
      for (const ElfFile::Symbol& symbol : file.symbols()) {
        if (symbol.address <= frame && symbol.address > nearest.address) {
          nearest = symbol;
        }
      }
      names.emplace_back(nearest.name);
    }
    return names;
  }

  std::string missing_in(const char* function) {
    Context context = start(function);
    context.set_percpu_offset(percpu_offset(3));
    EXPECT_EQ(context.resume(kMany).kind, Kind::fault);
    EXPECT_EQ(context.fault().kind, Fault::Kind::not_modelled);
    EXPECT_THAT(functions_of(context), ElementsAre(function));
    return context.fault().description;
  }
};

TEST_F(ContextTest, PassesArgumentsAndResult) {
  EXPECT_EQ(call("combine", {1, 2, 3, 4}), 4321);
}

TEST_F(ContextTest, StopsBeforeEachAccess) {
  poke(word(0), 1);
  Context context = start("three_accesses");
  for (std::size_t index = 0; index < 3; ++index) {
    const Trap& trap = context.resume(1);
    ASSERT_EQ(trap.kind, Kind::point);
    EXPECT_TRUE(trap.is_access);
    EXPECT_EQ(trap.address, word(index));
    EXPECT_EQ(trap.may_store, index == 2);
    EXPECT_EQ(context.points_passed(), 1);
    EXPECT_THAT(image_.points(), Contains(trap.ip));
    EXPECT_EQ(peek(word(2)), 0);
    poke(word(1), 10 * (index + 1));
  }
  EXPECT_EQ(context.resume(1).kind, Kind::returned);
  EXPECT_EQ(context.points_passed(), 0);
  EXPECT_EQ(peek(word(2)), 21);
}

TEST_F(ContextTest, CountsRangesAsOnePointAndServicesAsNone) {
  const auto points_of = [this](const char* function, const Arguments& arguments) {
    Context context = start(function, arguments);
    EXPECT_EQ(context.resume(kMany).kind, Kind::returned);
    return context.points_passed();
  };
  EXPECT_EQ(points_of("three_accesses", {}), 3);
  EXPECT_EQ(points_of("copy", {word(0), word(500), 4000}), 1);
  EXPECT_EQ(points_of("fill_words", {word(0), 1, 500}), 1);
  EXPECT_EQ(points_of("through_service", {word(0), 1}), 0);
  EXPECT_EQ(points_of("pmusim_alloc", {100, 8}), 0);
}

TEST_F(ContextTest, KeepsFlagsOnFastAndSlowPaths) {
  constexpr std::uint64_t kTop = std::uint64_t{1} << 63;
  for (const std::uint64_t points : {std::uint64_t{1}, kMany}) {
    for (const auto& [a, b, flags] : std::vector<std::array<std::uint64_t, 3>>{
             {1, 1, 0}, {kTop, kTop, 0x845}, {kTop - 1, 1, 0x894}, {-1UL, 2, 0x11}}) {
      Context context = start("flags_across_hooks", {a, b});
      while (context.resume(points).kind != Kind::returned) {
      }
      EXPECT_EQ(context.registers().ax, flags);
    }
  }
}

TEST_F(ContextTest, HandsOverHostCalls) {
  Context context = start("ask_host");
  ASSERT_EQ(context.resume(1).kind, Kind::host_call);
  Registers& registers = context.registers();
  EXPECT_THAT((std::array{registers.di, registers.si, registers.dx, registers.cx, registers.r8}),
              ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(functions_of(context), ElementsAre("ask_host"));
  registers.ax = 41;
  ASSERT_EQ(context.resume(1).kind, Kind::returned);
  EXPECT_EQ(context.registers().ax, 42);
}

TEST_F(ContextTest, TrapsPrivilegedInstructionsInEverySpelling) {
  Context context = start("privileged", {0x38f});
  ASSERT_EQ(context.resume(1).kind, Kind::rdmsr);
  EXPECT_EQ(context.registers().cx, 0x38f);
  context.registers().ax = 5;
  context.registers().dx = 6;
  for (const Kind kind :
       {Kind::wrmsr, Kind::wrmsr, Kind::wrmsr, Kind::rdpmc, Kind::cpuid, Kind::rdtsc, Kind::rdtsc,
        Kind::pause, Kind::pause, Kind::ud2, Kind::ud2, Kind::ud2, Kind::returned}) {
    ASSERT_EQ(context.resume(1).kind, kind);
    EXPECT_EQ(context.points_passed(), 0);
  }
  EXPECT_EQ(context.registers().ax, 0x600000005);
}

TEST_F(ContextTest, TrapsAtTheAddressInTheExceptionTable) {
  const Address entry = at("__start___ex_table");
  ASSERT_EQ(at("__stop___ex_table"), entry + 8);
  std::array<std::int32_t, 2> distances{};
  ASSERT_TRUE(image_.read(entry, distances.data(), sizeof distances));
  Context context = start("guarded_wrmsr");
  EXPECT_EQ(context.resume(1).ip, entry + distances[0]);
  context.jump_to(entry + 4 + distances[1]);
  ASSERT_EQ(context.resume(1).kind, Kind::returned);
  EXPECT_EQ(context.registers().ax, 1);
}

TEST_F(ContextTest, KeepsTheInterruptFlagPerContext) {
  Context context = start("save_disable_restore");
  EXPECT_EQ(context.resume(1).kind, Kind::point);
  EXPECT_TRUE(context.interrupts_enabled());
  EXPECT_EQ(context.resume(1).kind, Kind::pause);
  EXPECT_FALSE(context.interrupts_enabled());

  Context nested = start("enable");
  nested.set_interrupts_enabled(false);
  EXPECT_EQ(nested.resume(1).kind, Kind::point);
  EXPECT_TRUE(nested.interrupts_enabled());
  EXPECT_FALSE(context.interrupts_enabled());

  EXPECT_EQ(context.resume(1).kind, Kind::point);
  EXPECT_TRUE(context.interrupts_enabled());
  EXPECT_EQ(context.resume(1).kind, Kind::returned);
  EXPECT_EQ(context.registers().ax, 0x200);
}

TEST_F(ContextTest, FollowsAMoveToAnotherCpu) {
  Context context = start("add_percpu", {5});
  context.set_percpu_offset(percpu_offset(1));
  EXPECT_EQ(context.resume(1).address, at("percpu_word") + percpu_offset(1));
  context.set_percpu_offset(percpu_offset(255));
  EXPECT_EQ(context.resume(1).kind, Kind::returned);
  EXPECT_EQ(peek(at("percpu_word") + percpu_offset(1)), 0);
  EXPECT_EQ(peek(at("percpu_word") + percpu_offset(255)), 5);
}

TEST_F(ContextTest, EmulatesWhatAnNmiEntryNeeds) {
  EXPECT_EQ(call("nmi_entry"), 0x400);
}

TEST_F(ContextTest, TrapsAtArmedMarksOnly) {
  const auto marks_passed = [this](std::uint64_t which) {
    std::set<Address> passed;
    Context context = start("choose", {which});
    for (const Trap* trap = &context.resume(kMany); trap->kind == Kind::mark;
         trap = &context.resume(kMany)) {
      passed.insert(trap->ip);
      EXPECT_EQ(functions_of(context).back(), "choose");
    }
    EXPECT_EQ(context.registers().ax, 2 - which);
    return passed;
  };
  for (const Address mark : image_.marks()) {
    image_.arm_mark(mark, true);
  }
  EXPECT_THAT(marks_passed(1), testing::SizeIs(2));  // the entry and a block
  EXPECT_THAT(marks_passed(0), testing::SizeIs(4));  // and the callee's entry, and after the call
  EXPECT_THAT(marks_passed(0), IsSupersetOf({at("choose"), at("load")}));
  for (const Address mark : image_.marks()) {
    image_.arm_mark(mark, false);
  }
  EXPECT_THAT(marks_passed(0), testing::IsEmpty());
  EXPECT_THROW(image_.arm_mark(at("choose") + 1, true), std::invalid_argument);
}

TEST_F(ContextTest, BacktracesFromALeafWithoutAFrame) {
  Context context = start("call_twice_removed", {at("load"), word(0)});
  ASSERT_EQ(context.resume(1).kind, Kind::point);
  EXPECT_THAT(functions_of(context), ElementsAre("load", "call", "call_twice_removed"));
}

TEST_F(ContextTest, BacktracesFromABadCall) {
  for (const Address target : {Address{0}, word(0), Address{0x1234560}}) {
    Context context = start("call_twice_removed", {target});
    ASSERT_EQ(context.resume(kMany).kind, Kind::fault);
    EXPECT_THAT(context.fault().description, testing::StartsWith("call "));
    EXPECT_THAT(functions_of(context), ElementsAre("call", "call_twice_removed"));
  }
}

TEST_F(ContextTest, DescribesCrashes) {
  std::uint64_t of_the_host = 0;
  EXPECT_EQ(crash_of("load", {0x18}), "NULL pointer dereference at 0x18");
  EXPECT_EQ(crash_of("load", {0xdead000000000100}),
            "bad pointer dereference at 0xdead000000000100");
  EXPECT_EQ(crash_of("store", {reinterpret_cast<Address>(&of_the_host), 1}),
            "bad pointer dereference");
  EXPECT_EQ(of_the_host, 0);
  EXPECT_THAT(crash_of("store", {at("constant")}), testing::StartsWith("store to read-only"));
  EXPECT_THAT(crash_of("store", {at("load")}), testing::StartsWith("store to read-only"));
  EXPECT_THAT(crash_of("fill", {word(0), 0, -1UL}), testing::StartsWith("store to read-only"));
  EXPECT_EQ(crash_of("divide", {1, 0}), "division by zero or overflow");
  EXPECT_EQ(crash_of("breakpoint"), "breakpoint instruction");
  EXPECT_EQ(crash_of("call", {0xdead000000000100}), "general protection fault");
  EXPECT_EQ(crash_of("recurse", {kMany}), "stack overflow");
  EXPECT_EQ(call("recurse", {100}), 100);
}

TEST_F(ContextTest, NamesWhatIsNotModelled) {
  EXPECT_EQ(missing_in("halt"), "hlt");
  EXPECT_EQ(missing_in("read_cr3"), "mov %cr3,%rax");
  EXPECT_EQ(missing_in("call_missing"), "missing_function");
  EXPECT_EQ(missing_in("load_missing"), "missing_array");
  EXPECT_EQ(missing_in("touch_missing_percpu"), "missing_percpu");
  EXPECT_EQ(call("address_of_weak"), 0);
}

TEST_F(ContextTest, PassesPointsInAnEmptyLoop) {
  Context context = start("spin");
  const Trap& trap = context.resume(1000);
  EXPECT_EQ(trap.kind, Kind::point);
  EXPECT_FALSE(trap.is_access);
  EXPECT_EQ(context.points_passed(), 1000);
}

TEST_F(ContextTest, StopsAHangInAForkedChild) {
  call("combine");
  const auto run = [this] {
    Context context = start("service_spin");
    _exit(context.resume(1).kind == Kind::fault && context.fault().kind == Fault::Kind::hang ? 0
                                                                                             : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(ContextTest, LeavesTheHostItsOwnFaults) {
  call("combine");
  EXPECT_DEATH(*reinterpret_cast<volatile int*>(PMUSIM_UNDEFINED_BASE) = 1, "");
}

TEST_F(ContextTest, ReusesTheLowestFreeStack) {
  const Address lowest = start("combine").registers().sp;
  std::deque<Context> contexts;
  for (std::uint64_t index = 0; index < 1024; ++index) {
    contexts.emplace_back(image_, at("store"), Arguments{word(index), index}).resume(1);
  }
  EXPECT_THROW(start("combine"), std::length_error);
  contexts.pop_front();
  EXPECT_EQ(start("combine").registers().sp, lowest);
  EXPECT_EQ(contexts.back().resume(1).kind, Kind::returned);
  EXPECT_EQ(peek(word(1023)), 1023);
}

}  // namespace
}  // namespace pmusim
