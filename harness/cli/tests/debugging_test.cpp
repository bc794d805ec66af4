// gdb, prints in a patch, and the names of fields in a trace.
#include "harness/cli/tests/kernel_test.h"

namespace pmusim {
namespace {

class Debugging : public KernelTest {
 protected:
  std::string gdb(Words arguments, const Words& commands) const {
    for (const std::string& command : commands) {
      arguments.insert(arguments.end(), {"--gdb-command", command});
    }
    return session(command_of(std::move(arguments)));
  }

  static std::string session(const Command& command) {
    const CommandResult result = run_command(command);
    EXPECT_THAT(result, ExitsWith(0));
    EXPECT_THAT(result.output + result.errors,
                Not(ContainsRegex("received signal|corrupt stack|\\?\\? \\(")));
    return unwrapped(result.output);
  }

  std::string trace_of(Words arguments) const {
    arguments.insert(arguments.end(), {"--trace", "trace"});
    EXPECT_LE(pmusim(arguments).status, 1);
    return read_file(path_of("trace"));
  }

  std::string library_trace(const std::string& name) const {
    return trace_of({"run", PMUSIM_SOURCE_DIR "/scenarios/" + name + ".yaml"});
  }

  // The first statement is around the compare-and-swap, where a plain call would cost most.
  std::string printing_patch() const {
    std::string source = stock(kCoreFile);
    const auto insert = [&](std::string_view function, std::string_view before,
                            std::string_view text) {
      source.insert(source.find(before, source.find(function)), text);
    };
    insert("u64 x86_perf_event_update(", "\tlocal64_add(",
           "\ttrace_printk(\"%llu + %llu on %d\\n\", (u64)local64_read(&event->count), delta, "
           "hwc->idx);\n"
           "\tpr_warn_once(\"%s, once\\n\", __func__);\n");
    insert("u64 x86_perf_event_update(", "\treturn new_raw_count",
           "\tpr_debug(\"live %llx\\n\", "
           "rdpmc(hwc->event_base_rdpmc));\n\ttrace_puts(\"done\\n\");\n");
    insert("int x86_perf_event_set_period(", "\treturn ret",
           "\tprintk_ratelimited(KERN_ERR \"period %llu on CPU %d\\n\", hwc->sample_period, "
           "smp_processor_id());\n");
    return patch(kCoreFile, stock(kCoreFile), source);
  }
};

TEST_F(Debugging, GdbStopsBeforeTheStoreThatMakesTheCountWrong) {
  EXPECT_THAT(
      gdb({"run", kAbcRace, "--patch", kNoEarlyDrain, "--gdb"},
          {"bt", "up", "print event->count.a.a.counter", "percpu cpu_hw_events.n_events"}),
      ContainsRegex(
          "pmusim: monotonic: A went from 5 to 7.* intel_perf_event_update_pmc \\(.*event=0x.*"
          "handle_pmi_common.*exc_nmi.*local64_add.* \\$1 = 5 \\$2 = 3"));
}

TEST_F(Debugging, ABacktraceGoesThroughTheNmiIntoTheInterruptedRead) {
  const std::string file =
      write("nmi.yaml",
            sampling_scenario(
                "  - count: {A: 5}\n  - read: A\n    during:\n"
                "      - {at: {in: x86_perf_event_update, after: rdpmc}, do: [overflow: A]}\n"));
  EXPECT_THAT(
      gdb({"run", file, "--stop", "2"}, {"bt", "break x86_perf_event_set_period", "continue", "bt",
                                         "frame function intel_pmu_read_event",
                                         "print event->attr.sample_period", "run", "continue"}),
      ContainsRegex(
          "first driver code of step 2.*perf_read.*Breakpoint [0-9.]+, x86_perf_event_set_period.*"
          "exc_nmi.*<signal handler called>.*x86_perf_event_update \\(event=[^)]*0x.*perf_read.*"
          " \\$1 = 1000 .*Breakpoint [0-9.]+, x86_perf_event_set_period.*first driver code"));
}

TEST_F(Debugging, GdbFollowsTheFailingScheduleAndStepsOnCommandsFromItsInput) {
  Command command = command_of({"run", kNmiInsideRead, "--patch", kNoCompareAndSwap, "--gdb"});
  command.input = "bt\ntbreak x86_perf_event_update\ncontinue\nnext\nnext\nstep\nnext\nfinish\n";
  EXPECT_THAT(session(command),
              ContainsRegex("pmusim: exact: .*x86_perf_event_update.*perf_read.*"
                            "Temporary breakpoint [0-9.]+, x86_perf_event_update.*Run till exit"));
}

TEST_F(Debugging, GdbSaysSoIfAStepRunsNoDriverCodeOrNothingFails) {
  EXPECT_THAT(
      gdb({"run", write("a b'$x.yaml", sampling_scenario("  - count: {A: 5}\n  - read: A\n"))},
          {"bt"}),
      ContainsRegex(
          "no check fails.*step 1 runs no driver code; this is the first of step 2.*perf_read"));
}

TEST_F(Debugging, GdbRefusesWhatItCannotShow) {
  EXPECT_THAT(pmusim({"run", kAbcRace, "--stop", "13"}).errors, HasSubstr("from 0 to 12"));
  EXPECT_THAT(pmusim({"run", kAbcRace, kAbcRace, "--gdb"}).errors, HasSubstr("one scenario"));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--gdb", "--json"}), ExitsWith(2));
  EXPECT_THAT(pmusim({"run", "/dev/null", "--gdb"}).errors, HasSubstr("not a pipe"));
  Command without = command_of({"run", kAbcRace, "--gdb"});
  without.environment["PATH"] = "/nowhere";
  EXPECT_THAT(run_command(without).errors, HasSubstr("needs gdb"));
}

TEST_F(Debugging, PrintsLandInTheTraceAndChangeNothingElse) {
  SKIP_IF_FIXED(kUpdateAba);
  const auto without_prints_or_lines = [](const std::string& trace) {
    Words lines = lines_in(trace);
    std::erase_if(
        lines, [](const std::string& line) { return line.find("printk: ") != std::string::npos; });
    for (std::string& line : lines) {
      line = line.substr(0, line.rfind("core.c:"));
    }
    return lines;
  };
  const std::string trace = trace_of({"run", kNmiInsideRead, "--patch", printing_patch()});
  EXPECT_THAT(trace, AllOf(HasSubstr("printk: x86_perf_event_update: 0 + 600 on 0\n"),
                           HasSubstr("printk: x86_perf_event_update: done\n"),
                           HasSubstr("printk: live fffffffffe70\n"),
                           HasSubstr("printk: period 1000 on CPU 0\n")));
  EXPECT_THAT(lines_in(trace), Contains(HasSubstr("x86_perf_event_update, once")).Times(1));
  EXPECT_EQ(without_prints_or_lines(trace),
            without_prints_or_lines(trace_of({"run", kNmiInsideRead})));

  for (const auto& [file, status] : {std::pair(kNmiInsideRead, 0), std::pair(kUpdateAba, 1)}) {
    const json::object plain = object(status, {"run", file}).as_object();
    const json::value printing = object(status, {"run", file, "--patch", "edit.diff"});
    for (const char* key : {"cycles", "schedules", "failing_schedules", "msr_reads", "events"}) {
      EXPECT_TRUE(!plain.contains(key) || plain.at(key) == printing.at(key)) << key;
    }
  }
}

TEST_F(Debugging, ATraceNamesTheFieldsOfIntelsRegistersAndRecords) {
  EXPECT_THAT(lines_in(trace_of({"run", kAbcRace})),
              IsSupersetOf(std::vector<testing::Matcher<std::string>>{
                  ContainsRegex("CFG_A = .*event=0xd0 umask=0x81 USR EN ADAPTIVE"),
                  HasSubstr("GLOBAL_CTRL = 0x1000f000003ff {PMC0-9 FIXED0-3 PERF_METRICS}"),
                  HasSubstr("GLOBAL_STATUS = 0x4 {PMC2}"), HasSubstr("PEBS_ENABLE = 0x3 {PMC0-1}"),
                  ContainsRegex("PEBS_DATA_CFG = .*CNTR PMC0 PMC2"), HasSubstr("{LVTPC: NMI}"),
                  HasSubstr("= 0xfffffffffffc {-4}"), HasSubstr("rdpmc 0x2 = 0x0 {PMC2: 0}"),
                  ContainsRegex("PEBS record holds .size=64 ip=0x.* applicable=.PMC0. tsc=.* "
                                "counters=.PMC0=0 PMC2=-3.")}));
}

TEST_F(Debugging, ATraceReadsOldAndArchitecturalRecordsAndAmdsRegisters) {
  EXPECT_THAT(library_trace("manuals/pebs-formats-2-and-3"),
              ContainsRegex("size=(192|200) regs=.flags=0x202 [^\n]* real_ip=0x"));
  EXPECT_THAT(library_trace("manuals/pebs-architectural"),
              AllOf(HasSubstr("{reload=0xffffff9d lbr=0x3 VECR_XMM GPR AUX EN}"),
                    ContainsRegex("size=1376 [^\n]* aux=.. regs=.flags=0x202 [^\n]* xmms=16 "
                                  "lbr=.depth=0x20. lbrs=32")));
  EXPECT_THAT(trace_of({"run", write("amd.yaml",
                                     "cpu: zen4\nevents: {A: {event: 'r1000000c2:u', period: "
                                     "9}}\nsteps: [overflow: A]\n")}),
              AllOf(HasSubstr("{event=0xc2 event_high=0x1 USR INT EN"),
                    HasSubstr("GLOBAL_STATUS = 0x1 {PMC0}")));
}

}  // namespace
}  // namespace pmusim
