#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

// Says what it is asked to do, and touches no hardware.
constexpr const char* kTalker = R"(
PMUSIM_OPTIONS({"style", "eager lazy", "When to work"}, {"slots", "8", "How many"});
static uint64_t slots(void) { return pmusim_option("slots") + pmusim_option_is("style", "lazy"); }
PMUSIM_FILES(PMUSIM_PMU("mine"), {"mine/format/port", "config:8-11"},
             {"mine/events/bytes", "config=2"}, {"mine/slots", .show = slots});
static void say(const char* verb, struct pmusim_event* e) {
  pmusim_log("%s %s/%s/ %lx on %u", verb, e->asked.pmu, e->asked.name, e->asked.config,
             pmusim_this_cpu());
}
long driver_enable(struct pmusim_event* e) { say("enable", e); return 0; }
void driver_disable(struct pmusim_event* e) { say("disable", e); }
void driver_reset(struct pmusim_event* e) { pmusim_set_timer(pmusim_now() + 1000); }
void driver_timer(void) { pmusim_log("timer at %lu us", pmusim_now() / 1000); }
long driver_set_period(struct pmusim_event* e, uint64_t period) { return -(long)period; }
long driver_recycle_rmid(struct pmusim_event* from, struct pmusim_event* to) {
  say("recycle to", to);
  return 0;
}
)";

class CDriver : public ProgramTest {
 protected:
  // The scenario's text starts in line 3. The output has the trace, and then any errors.
  CommandResult run(const std::string& code, const std::string& scenario,
                    std::vector<std::string> arguments = {}) const {
    write("my dir/mine.c", "#include <pmusim.h>\n" + code);
    write("my dir/s.yaml", "cpu: zen4\ndriver: mine.c\n" + scenario);
    arguments.insert(arguments.begin(), {"run", "my dir/s.yaml", "--trace", "trace"});
    CommandResult result = pmusim(arguments);
    result.output += (exists(path_of("trace")) ? read_file(path_of("trace")) : "") + result.errors;
    std::filesystem::remove(path_of("trace"));
    return result;
  }
};

MATCHER_P2(Ends, status, text, "") {
  *result_listener << arg.status << ": " << arg.output << arg.errors;
  return arg.status == status && testing::Value(arg.output + arg.errors, text);
}

TEST_F(CDriver, ACompileErrorGivesTheCompilersMessage) {
  EXPECT_THAT(run("int f(void) { return missing; }", "steps: []"),
              Ends(125, AllOf(HasSubstr("mine.c:2:"), HasSubstr("'missing' undeclared"))));
  EXPECT_THAT(run("#include \"absent.h\"", "steps: []"), Ends(125, HasSubstr("absent.h")));
  EXPECT_THAT(run("int driver_nmi(int a) { return a; }", "steps: []"),
              Ends(125, HasSubstr("conflicting types")));
}

TEST_F(CDriver, AMissingFileIsReportedAtItsPlace) {
  write("s.yaml", "cpu: zen4\ndriver: absent.c\nsteps: []");
  EXPECT_THAT(pmusim({"run", "s.yaml"}), Ends(2, HasSubstr("s.yaml:2:9: there is no driver")));
}

TEST_F(CDriver, HeadersAndFlagsReachTheImageWheneverTheyChange) {
  const std::string code = R"(#include "near.h"
    #include <far.h>
    long driver_init(void) { pmusim_log("sum %d", NEAR + FAR + KEY + FLAG); return 0; })";
  const std::string scenario = "cflags: [-Iinclude, -DKEY=100]\nsteps: []";
  write("my dir/near.h", "#define NEAR 1");
  write("my dir/include/far.h", "#define FAR 10");
  EXPECT_THAT(run(code, scenario, {"--cflag=-DFLAG=1000"}), Ends(0, HasSubstr("sum 1111")));
  write("my dir/near.h", "#define NEAR 2");
  EXPECT_THAT(run(code, scenario, {"--cflag", "-DFLAG=1000"}), Ends(0, HasSubstr("sum 1112")));
  EXPECT_THAT(run(code, scenario, {"--cflag=-DFLAG=-200"}), Ends(0, HasSubstr("sum -88")));
}

TEST_F(CDriver, OptionsAreSetAndListed) {
  EXPECT_EQ(run(kTalker, "steps: [{expect: {sysfs.mine/slots: 8}}]").status, 0);
  EXPECT_EQ(run(kTalker,
                "options: {slots: 1e3, style: lazy}\nsteps: [{expect: {sysfs.mine/slots: 1001}}]")
                .status,
            0);
  EXPECT_THAT(pmusim({"list", "options", "my dir/mine.c"}),
              Ends(0, HasSubstr("When to work (eager, lazy; default eager)")));
  EXPECT_THAT(pmusim({"list", "options"}), Ends(0, HasSubstr("(two, one; default two)")));
}

TEST_F(CDriver, ABadOptionIsReportedAtItsPlace) {
  EXPECT_THAT(run(kTalker, "options: {stile: lazy}\nsteps: []"),
              Ends(2, HasSubstr("s.yaml:3:11: unknown option 'stile'; did you mean 'style'?")));
  EXPECT_THAT(run(kTalker, "options: {style: lacy}\nsteps: []"),
              Ends(2, AllOf(HasSubstr("s.yaml:3:18:"), HasSubstr("did you mean 'lazy'?"))));
  EXPECT_THAT(run(kTalker, "options: {slots: many}\nsteps: []"),
              Ends(2, HasSubstr("s.yaml:3:18:")));
  EXPECT_THAT(run("", "options: {slots: 1}\nsteps: []"), Ends(2, HasSubstr("has no options")));
}

TEST_F(CDriver, AStepThatNeedsAMissingEntryIsInconclusive) {
  for (const auto& [step, entry] :
       std::vector<std::pair<std::string, std::string>>{{"enable: A", "driver_enable"},
                                                        {"read: A", "driver_read"},
                                                        {"reset: A", "driver_reset"},
                                                        {"period: {A: 5}", "driver_set_period"},
                                                        {"recycle-rmid: A", "driver_recycle_rmid"},
                                                        {"open: T", "driver_switch"},
                                                        {"mmap: A", "pmusim_mmap"},
                                                        {"offline: 1", "pmusim_set_online"}}) {
    EXPECT_THAT(run("",
                    "cpus: 2\nevents: {A: {event: r76, start: disabled}, T: {event: r76, task: "
                    "main, start: closed}}\nsteps: [{" +
                        step + "}]"),
                Ends(3, HasSubstr("not modelled: " + entry + "\n")));
  }
  EXPECT_EQ(run("", "tasks: [a, b]\nsteps: [{tick: 1}, {switch: b}, {nmi: other}]").status, 0);
}

TEST_F(CDriver, EventsArriveDescribedAndOnTheirOwnCpu) {
  EXPECT_THAT(run(kTalker, R"(cpus: 2
events:
  A: {event: "mine/bytes,port=1/", cpu: 1}
  B: "cpu/event=0x1c0,umask=2,cmask=3/"
steps:
  - {disable: A, cpu: 0}
  - recycle-rmid: {from: B, to: A}
  - {period: {B: 22}, returns: EINVAL})"),
              Ends(0, AllOf(HasSubstr("disable mine/bytes/ 102 on 1"),
                            HasSubstr("enable cpu// 1030002c0 on 0"),
                            HasSubstr("recycle to mine/bytes/ 102 on 0"))));
  EXPECT_THAT(run(kTalker, "events: {A: mime/bytes/}\nsteps: []"),
              Ends(2, HasSubstr("did you mean 'mine'?")));
  EXPECT_THAT(run(kTalker, "events: {A: page-faults}\nsteps: []"),
              Ends(2, HasSubstr("s.yaml:3:13:")));
}

TEST_F(CDriver, MembersFollowTheirLeader) {
  const std::string events =
      "events: {A: {event: r1, start: disabled}, B: {event: r2, group: A}}\n";
  EXPECT_THAT(run(kTalker, events + "steps: []"),
              Ends(0, testing::Not(HasSubstr("enable cpu// 1"))));
  EXPECT_THAT(run(kTalker, events + "steps: [{enable: A}, {disable: A}]"),
              Ends(0, testing::ContainsRegex("enable cpu// 2.*disable cpu// 2.*step 3")));
}

TEST_F(CDriver, ACloseWaitsForAReadOnAnotherCpu) {
  const std::string code = R"(
    long driver_open(struct pmusim_event* e) { e->is_read_anywhere = true; return 0; }
    uint64_t driver_read(struct pmusim_event* e) { pmusim_log("on %u", pmusim_this_cpu()); return e->count; })";
  EXPECT_THAT(run(code, R"(cpus: 2
events: {A: {event: r1, start: disabled}}
steps: [{read: A, cpu: 1, during: [{at: anywhere, do: [{close: A, cpu: 0}]}]}])"),
              Ends(0, HasSubstr("on 1")));
}

TEST_F(CDriver, ATimerFiresOnceAtItsTime) {
  EXPECT_THAT(run(kTalker, "events: {A: r1}\nsteps: [{reset: A}, {tick: 2}]"),
              Ends(0, AllOf(HasSubstr("timer at 1 us"),
                            testing::Not(testing::ContainsRegex("timer at.*timer at")))));
}

TEST_F(CDriver, TroubleFailsItsCheckAndTheReportNamesTheDriver) {
  const std::string code = R"(
    void driver_tick(void) { pmusim_warn("odd %x", 255); PMUSIM_ASSERT(pmusim_this_cpu() == 1); }
    bool driver_nmi(void) { return false; })";
  EXPECT_THAT(run(code, "cflags: -O1\nsteps: [{tick: 1}]"),
              Ends(1, AllOf(HasSubstr("no-warn: odd ff"), HasSubstr("no-crash: assertion failed"),
                            HasSubstr("mine.c:3"), HasSubstr("driver:   my dir/mine.c"),
                            HasSubstr("cflags:   -O1"))));
  EXPECT_THAT(run(code, R"(events: {A: {event: "r1:u", start: closed}}
steps: [{wrmsr: {0xc0010201: 2^48-1, 0xc0010200: 0x510001, GLOBAL_CTL: 1}}, {count: {A: 1}}])"),
              Ends(1, HasSubstr("no-unknown-nmi")));
}

TEST_F(CDriver, KernelOptionsAreIgnoredButKernelKeysRefused) {
  EXPECT_EQ(run("", "steps: []", {"--kernel", "no-such-tree", "--patch", "no-such-patch"}).status,
            0);
  EXPECT_THAT(run("", "kernel: 6.12\nsteps: []"), Ends(2, HasSubstr("s.yaml:3:9:")));
}

TEST_F(CDriver, ARenderingSaysThatItIsOne) {
  write("s.yaml", "cpu: zen4\ndriver: hwpmc\nsteps: []");
  EXPECT_THAT(pmusim({"run", "s.yaml"}), Ends(0, HasSubstr("it is not FreeBSD's")));
  EXPECT_THAT(pmusim({"run", "s.yaml", "--json"}),
              Ends(0, HasSubstr("it is not FreeBSD's source")));
}

TEST_F(CDriver, ScratchMemoryIsBoundedAndOnlyForNoDriver) {
  EXPECT_THAT(run("", "steps: [{poke: {0x50000000: 1}}]"),
              Ends(2, HasSubstr("only `driver: none`")));
  write("s.yaml", "cpu: zen4\ndriver: none\nsteps: [{poke: {0x500ffff9: 1}}]");
  EXPECT_THAT(pmusim({"run", "s.yaml"}), Ends(2, HasSubstr("s.yaml:3:17: the word at 0x500ffff9")));
  write("s.yaml",
        "cpu: zen4\ndriver: none\nsteps: [{poke: {0x500ffff8: 1}}, {expect: {mem.0x500ffff8: 2}}]");
  EXPECT_THAT(pmusim({"run", "s.yaml"}), Ends(1, HasSubstr("is 0x1, expected 2")));
}

}  // namespace
}  // namespace pmusim
