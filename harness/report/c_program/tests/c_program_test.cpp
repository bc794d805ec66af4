// `run --c-program`. A generated program only ever runs with shim.c, on a simulated machine.
#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

using testing::EndsWith;

const Words kWrapped = {"syscall",
                        "open",
                        "read",
                        "write",
                        "close",
                        "ioctl",
                        "mmap",
                        "clock_getres",
                        "clock_gettime",
                        "sched_getaffinity",
                        "sched_setaffinity"};

// None of these opens a file or an event, or changes the machine.
constexpr std::string_view kHarmless =
    " _GLOBAL_OFFSET_TABLE_ __errno_location __stack_chk_fail __tls_get_addr _exit atoi calloc "
    "cause_faults fflush flockfile fprintf free getppid is_vendor memcpy memset mispredict munmap "
    "printf pthread_create pthread_mutex_lock pthread_mutex_unlock putchar random read_counter "
    "sched_yield sem_init sem_post sem_trywait sem_wait signal snprintf spin stderr stdout "
    "strerror strlen strtod strtol strtoul vprintf __isoc23_strtol __isoc23_strtoul ";

const Words kStrictCompiler = {"gcc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread"};

std::string in_tree(const std::string& name) {
  return PMUSIM_SOURCE_DIR "/scenarios/" + name + ".yaml";
}

class CProgram : public ProgramTest {
 protected:
  std::string succeed(Words words, const Words& more = {}) const {
    words.insert(words.end(), more.begin(), more.end());
    const CommandResult result = run_command({.arguments = words, .directory = path_of(".")});
    EXPECT_THAT(result, ExitsWith(0));
    return result.output;
  }

  std::string generate(const std::string& scenario) const {
    fs::remove(path_of("repro.c"));
    errors_ = pmusim({"run", scenario, "--c-program", "repro.c"}).errors;
    return read_file(path_of("repro.c"));
  }

  void build_with_shim() const {
    succeed({"gcc", "-U_FORTIFY_SOURCE", "-DSIMULATED_PROCESSOR", "-c", "repro.c"});
    for (const std::string& name : lines_in(succeed({"nm", "-u", "-j", "repro.o"}))) {
      if (std::ranges::count(kWrapped, name) == 0 &&
          kHarmless.find(fmt::format(" {} ", name)) == std::string_view::npos) {
        throw std::runtime_error("the shim does not catch " + name);
      }
    }
    const std::string code = succeed({"objdump", "-d", "--no-show-raw-insn", "repro.o"});
    if (code.empty() || testing::Value(code, ContainsRegex("\t(syscall|sysenter|int |rdpmc)"))) {
      throw std::runtime_error("the program reaches the host by an instruction");
    }
    const std::string harness = PMUSIM_SOURCE_DIR "/harness";
    succeed({"gcc", "-pthread", "-I", harness + "/programs/include",
             harness + "/report/c_program/tests/shim.c", "repro.o", "-o", "repro",
             PMUSIM_PERF_LIBRARY,
             "-Wl,-rpath," + fs::path(PMUSIM_PERF_LIBRARY).parent_path().string(),
             fmt::format("-Wl,--wrap={}", fmt::join(kWrapped, ",--wrap="))});
  }

  CommandResult run_built(const std::string& machine, unsigned cpus = 1) const {
    return run_command({.arguments = {"env", "SHIM_MACHINE=" + machine,
                                      fmt::format("SHIM_CPUS={}", cpus), "./repro", "0"},
                        .directory = path_of(".")});
  }

  CommandResult simulate(const std::string& scenario, const std::string& machine = "cpu: skylake-x",
                         unsigned cpus = 1) const {
    generate(scenario);
    build_with_shim();
    return run_built(machine, cpus);
  }

  mutable std::string errors_;  // of the last generate()
};

struct Finding {
  const char* name;
  const char* complaint;
};

class CProgramOfFinding : public CProgram, public testing::WithParamInterface<Finding> {};

TEST_P(CProgramOfFinding, ShowsTheFailureByItself) {
  const std::string scenario = in_tree(std::string("findings/") + GetParam().name);
  SKIP_IF_FIXED(scenario);
  const CommandResult result = simulate(scenario);
  EXPECT_THAT(result, ExitsWith(1));
  EXPECT_THAT(result.output, ContainsRegex(GetParam().complaint));
}

INSTANTIATE_TEST_SUITE_P(
    NoLuck, CProgramOfFinding,
    testing::Values(Finding{"orphan-gains-time", "FAIL: B's time_enabled .* at most"},
                    Finding{"software-member-not-started", "FAIL: clock is 0, but the work"},
                    Finding{"rdpmc-after-reset", "FAIL: A has leapt"},
                    Finding{"task-clock-unthrottle", "FAIL: clock is [0-9]+, after at most"}));

TEST_F(CProgram, PassesWhereTheKernelIsRightAndSkipsWithoutThePmu) {
  const CommandResult result = simulate(write("s.yaml", R"(cpu: lunarlake
cpus: [core, atom]
tasks: [main, other]
events:
  A: {event: "cpu_core/branches/u", period: 50000, task: main}
  B: {event: "cpu_atom/event=0xc0/u", cpu: 1}
  F: {event: page-faults, task: other}
steps:
  - count: {A: 120000, B: 1000}
  - parallel: {0: [{read: B}, {reset: A}], 1: [{count: {B: 5000}}, {read: A}]}
  - switch: other
  - repeat: {times: 3, steps: [{count: {F: 5}}, {read: F}]}
  - switch: main
  - close: F
  - {read: F, returns: EBADF}
)"),
                                        "cpu: lunarlake, cpus: [core, atom]", 2);
  EXPECT_THAT(result, ExitsWith(0));
  EXPECT_THAT(result.output, StartsWith("PASS"));
  EXPECT_THAT(read_file(path_of("repro.c")), HasSubstr(".pmu = \"cpu_atom\""));
  EXPECT_THAT(run_built("cpu: skylake-x, cpus: 2", 2), ExitsWith(4));
  EXPECT_THAT(run_built("cpu: lunarlake, cpus: [core]"), ExitsWith(4));
}

// A PMI that takes seconds to arrive is as good as none.
TEST_F(CProgram, NoticesThatSamplesStop) {
  EXPECT_THAT(simulate(write("s.yaml", sampling_scenario("  - read: A\n", 100000))), ExitsWith(0));
  EXPECT_THAT(run_built("cpu: skylake-x, hardware: {pmi-skid: 1e9}").output,
              HasSubstr("A's samples have stopped"));
}

TEST_F(CProgram, UndoesItsChangesToTheMachine) {
  const CommandResult result = simulate(write("s.yaml", R"(cpu: skylake-x
cpus: 2
sysctl: {perf_event_max_sample_rate: 5e3}
events: {A: "branches:u"}
steps: [{offline: 1}, {count: {A: 10}}]
)"),
                                        "cpu: skylake-x, cpus: 2", 2);
  EXPECT_THAT(result.output,
              ContainsRegex("rate = 5000\n[^\n]*cpu1/online = 0\n[^\n]*cpu1/online = "
                            "1\n[^\n]*rate = 100000\nPASS"));
  EXPECT_THAT(read_file(path_of("repro.c")),
              AllOf(HasSubstr("WARNING: it changes the machine"), HasSubstr("may crash")));
}

TEST_F(CProgram, SaysWhatItCannotForce) {
  const std::string source = generate(
      write("s.yaml", sampling_scenario("  - pmi: hold\n  - read: A\n    during: [{at: {in: "
                                        "x86_perf_event_update, before: rdpmc}, do: [{overflow: "
                                        "A}]}]\nhardware: {pmi-skid: 40}\n")));
  for (const std::string& text : {source.substr(0, source.find("*/")), errors_}) {
    EXPECT_THAT(text, AllOf(HasSubstr("`pmi: hold`"), HasSubstr("`read: A, during"),
                            HasSubstr("pmi-skid")));
  }
  EXPECT_THAT(source, HasSubstr(".needs_luck = true"));
}

TEST_F(CProgram, CompilesWithoutAWarning) {
  for (const char* name : {"abc-assist-race", "findings/rdpmc-after-reset"}) {
    generate(in_tree(name));
    succeed(kStrictCompiler, {"repro.c", "-o", "never-run"});
  }
}

TEST_F(CProgram, KeepsUsersTextAsText) {
  const std::string source = generate(write("*/x?\?/.yaml", R"(cpu: skylake-x
about: "a */ #error b /* c ??/\n\\\n\u202e d *\\\n/ e"
events:
  "%s\"*/ ??/ é\\": {event: "branches:u", attr: {sig_data: 7}}
  "a-b": cycles
  "a_b": cycles
steps: [{read: "%s\"*/ ??/ é\\"}, {nmi: other}]
)"));
  EXPECT_THAT(source, HasSubstr(".newer[15] = 0x7"));
  succeed(kStrictCompiler, {"-fsyntax-only", "-Wtrigraphs", "repro.c"});
}

TEST_F(CProgram, LeavesTheVerdictAloneAndRefusesWhatItCannotWrite) {
  const std::string wrong = write("s.yaml", sampling_scenario("  - expect: {A: 1}\n"));
  EXPECT_THAT(pmusim({"run", wrong, "--c-program", "repro.c"}), ExitsWith(1));
  EXPECT_THAT(read_file(path_of("repro.c")), EndsWith("};\n"));
  const auto refusal = [&](const Words& arguments) {
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2));
    return result.errors;
  };
  EXPECT_THAT(refusal({"run", wrong, "--c-program", wrong}), HasSubstr("would overwrite"));
  EXPECT_THAT(refusal({"run", wrong, kAbcRace, "--c-program", "b.c"}), HasSubstr("one scenario"));
  EXPECT_THAT(refusal({"run", write("n.yaml", "{cpu: zen4, driver: none, steps: []}"),
                       "--c-program", "b.c"}),
              HasSubstr("for Linux's perf"));
  EXPECT_FALSE(fs::exists(path_of("b.c")));
}

}  // namespace
}  // namespace pmusim
