// Patches and trees. Each distinct patch costs a build, so the tests share them.
#include <csignal>
#include <future>
#include <map>
#include <utility>

#include "harness/cli/tests/kernel_test.h"
#include "harness/support/hash.h"

namespace pmusim {
namespace {

// An event's period picks what its read does wrong.
enum Misdeed {
  kNull = 101,
  kFreed,
  kBug,
  kWarning,
  kDeadlock,
  kPolling,
  kSpinning,
  kUnmodelled,
  kNestedPrints,
  kEndlessPrint,
  kCountingPrint
};

constexpr const char* kMisbehaviour = R"(
static noinline int echo(int depth)
{
	printk("%d\n", depth ? echo(depth - 1) : 0);
	return depth;
}

static noinline void misbehave(struct perf_event *event)
{
	extern void unheard_of_service(void);
	static DEFINE_RAW_SPINLOCK(lock);
	static int *volatile pointer;

	switch (event->attr.sample_period) {
	case 101: WRITE_ONCE(*pointer, 1); break;
	case 102: pointer = kmalloc(64, GFP_ATOMIC); kfree(pointer); WRITE_ONCE(*pointer, 1); break;
	case 103: BUG();
	case 104: WARN(1, "period %llu is unlucky\n", event->attr.sample_period); break;
	case 105: raw_spin_lock(&lock); raw_spin_lock(&lock); break;
	case 106: while (!pointer) { } break;
	case 107: for (;;) { }
	case 108: unheard_of_service(); break;
	case 109: echo(9); break;
	case 110: printk("%d\n", ({ while (!pointer) { } 0; })); break;
	case 111: for (int round = 0; round < 3;) printk("round %d\n", round++); break;
	}
}
)";

std::string with_misbehaving_read(std::string source) {
  const std::size_t name = source.find(" x86_pmu_read(");
  source.insert(source.find('{', name) + 1, "\n\tmisbehave(event);");
  return source.insert(source.rfind('\n', name), kMisbehaviour);
}

class Kernels : public KernelTest {
 protected:
  std::string reading(Misdeed misdeed) const {
    return write("read.yaml", sampling_scenario("  - count: {A: 5}\n  - read: A\n", misdeed));
  }

  Words misbehaving(Misdeed misdeed) const {
    return {"run", reading(misdeed), "--patch",
            patch(kCoreFile, stock(kCoreFile), with_misbehaving_read(stock(kCoreFile)))};
  }

  void expect_caught(Misdeed misdeed, const std::string& check, const std::string& message) const {
    const Words arguments = misbehaving(misdeed);
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(1));
    EXPECT_THAT(result.output, FitsInAMail());
    EXPECT_THAT(unwrapped(result.output), ContainsRegex(check + ": .*" + message));
    const std::string frames =
        R"(misbehave[^ ]* \([a-z0-9/]*core\.c:[0-9]+\).*x86_pmu_read.*perf_read)";
    EXPECT_THAT(unwrapped(result.output), ContainsRegex(frames));
    const json::value violation = violation_of(object(1, arguments), check);
    EXPECT_EQ(number_at(violation, "/step"), 2);
    EXPECT_THAT(json::serialize(violation.at("backtrace")), ContainsRegex(frames));
  }

  // No cache has an image of this.
  std::string novel_small_file() const {
    return stock(kSmallFile) + fmt::format("/* {} */\n", path_of("novel").string());
  }
};

TEST_F(Kernels, ANullPointerIsACrash) {
  expect_caught(kNull, "no-crash", "NULL");
}

TEST_F(Kernels, AUseAfterFreeIsACrash) {
  expect_caught(kFreed, "no-crash", "free");
}

TEST_F(Kernels, ABugIsACrash) {
  expect_caught(kBug, "no-crash", "BUG");
}

TEST_F(Kernels, AWarningIsReportedAndTheRunGoesOn) {
  expect_caught(kWarning, "no-warn", "period 104 is unlucky");
  EXPECT_EQ(number_at(object(1, misbehaving(kWarning)), "/events/A/count"), 5);
}

TEST_F(Kernels, ADeadlockIsAHang) {
  expect_caught(kDeadlock, "no-hang", "lock");
}

TEST_F(Kernels, AnEndlessLoopIsAHangWithOrWithoutMemoryAccesses) {
  expect_caught(kPolling, "no-hang", "");
  expect_caught(kSpinning, "no-hang", "");
}

TEST_F(Kernels, GdbStopsInTheFrameThatCrashesWarnsOrHangs) {
  for (const auto& [misdeed, source] :
       {std::pair(kNull, "WRITE_ONCE"), std::pair(kBug, "case 103"),
        std::pair(kWarning, "case 104"), std::pair(kDeadlock, "case 105")}) {
    Words arguments = misbehaving(misdeed);
    arguments.insert(arguments.end(), {"--gdb-command", "frame", "--gdb-command", "bt"});
    EXPECT_THAT(
        unwrapped(pmusim(arguments).output),
        AllOf(ContainsRegex(fmt::format("#[0-9]+ [^#]*misbehave[^#]*{}.*perf_read", source)),
              Not(HasSubstr("received signal"))));
  }
}

TEST_F(Kernels, AServiceThatIsNotModelledIsInconclusive) {
  EXPECT_THAT(text_at(object(3, misbehaving(kUnmodelled)), "/reason"),
              HasSubstr("not modelled: unheard_of_service"));
}

TEST_F(Kernels, APrintsArgumentsMayCountButNotNestOrLoopWithoutEnd) {
  EXPECT_THAT(text_at(object(3, misbehaving(kNestedPrints)), "/reason"), HasSubstr("a printk"));
  expect_caught(kEndlessPrint, "no-hang", "arguments of a printk");
  Words arguments = misbehaving(kCountingPrint);
  arguments.insert(arguments.end(), {"--trace", "trace"});
  EXPECT_THAT(pmusim(arguments), ExitsWith(0));
  EXPECT_THAT(lines_in(read_file(path_of("trace"))), Contains(HasSubstr("printk: round")).Times(3));
}

TEST_F(Kernels, DiffIgnoresLineNumbersAndTheDriversOwnCycles) {
  const std::string longer_read = misbehaving(kNull).back();
  const std::string file =
      write("cycles.yaml",
            "cpu: skylake-x\nevents: {A: {event: cycles}, B: {event: 'branches:u', period: 9}}\n"
            "steps: [{overflow: B}, {read: A}, {overflow: B}, {read: A}]\n");
  ASSERT_NE(number_at(object(0, {"run", file}), "/events/A/count"),
            number_at(object(0, {"run", file, "--patch", longer_read}), "/events/A/count"));
  EXPECT_TRUE(object(0, {"diff", file, "--patch", longer_read}).at("same").as_bool());
}

TEST_F(Kernels, APatchThatDoesNotCompileShowsTheCompilersMessage) {
  const std::string edit = patch(kSmallFile, stock(kSmallFile), small_file_with_typo());
  const CommandResult result = pmusim({"run", kAbcRace, "--patch", edit});
  EXPECT_THAT(result, ExitsWith(125));
  EXPECT_THAT(result.errors, ContainsRegex("events/utils.c:[0-9]+:[0-9]+: error: .*no_such_name"));
}

TEST_F(Kernels, APatchThatDoesNotApplyIsRefusedOrSkipsTheCommit) {
  const std::string edit = patch(kSmallFile, "no kernel has this\n", "nor this\n");
  const CommandResult result = pmusim({"run", kAbcRace, "--patch", edit});
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.errors, ContainsRegex("edit.diff:.*utils.c"));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--patch", edit, "--bisect"}), ExitsWith(125));
}

TEST_F(Kernels, AfterAKilledBuildTwoAtOnceShareOneImage) {
  const Words arguments = {"run", kAbcRace, "--patch",
                           patch(kSmallFile, stock(kSmallFile), novel_small_file())};
  const Command doomed = scripted(R"(sh -c 'echo $$; exec "$@"' sh "$@" 2>&1 | {
    read -r process && grep -q '^pmusim: compiling' && kill -KILL "$process"
  })",
                                  arguments);
  ASSERT_THAT(run_command(doomed), ExitsWith(0));

  auto other = std::async(std::launch::async, [&] { return pmusim(arguments); });
  const CommandResult first = pmusim(arguments);
  const CommandResult second = other.get();
  EXPECT_THAT(first, ExitsWith(0));
  EXPECT_THAT(second, ExitsWith(0));
  EXPECT_EQ(first.output, second.output);
  EXPECT_THAT(lines_in(first.errors + second.errors), Contains("pmusim: linking").Times(1));
}

std::map<fs::path, std::string> inventory_of(const fs::path& tree) {
  std::map<fs::path, std::string> inventory;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(tree)) {
    inventory[entry.path()] =
        fmt::format("{} {} {}", entry.is_regular_file() ? Hash().add(read_file(entry)).hex() : "",
                    static_cast<int>(entry.status().permissions()),
                    entry.last_write_time().time_since_epoch().count());
  }
  return inventory;
}

TEST_F(Kernels, AUsersTreeIsBuiltAsItIsAndLeftAsItWas) {
  // A copy, as a write through a hard link would damage the cache.
  const fs::path tree = path_of("my linux");
  fs::copy(unpacked_series(), tree, fs::copy_options::recursive);
  write_file(tree / kCoreFile, with_misbehaving_read(stock(kCoreFile)));
  write_file(tree / kSmallFile, novel_small_file());
  for (const char* product : {".config", "include/config/auto.conf", "include/generated/autoconf.h",
                              "arch/x86/events/core.o"}) {
    write(tree / product, "#error left by a build in place\n");
  }
  const auto before = inventory_of(tree);

  const std::vector<json::value> outcomes = objects(
      1, {"run", reading(kWarning), kAbcRace, "--kernel", "my linux", "--patch", kNoEarlyDrain});
  EXPECT_THAT(checks_failed(outcomes.at(0)), ElementsAre("no-warn")) << "from the tree's own edit";
  EXPECT_THAT(checks_failed(outcomes.at(1)), Contains("monotonic")) << "from the patch";
  EXPECT_TRUE(inventory_of(tree) == before);
}

}  // namespace
}  // namespace pmusim
