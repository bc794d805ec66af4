#include "harness/cli/tests/kernel_test.h"

namespace pmusim {
namespace {

constexpr const char* kLeftOutFile = "arch/x86/events/intel/p4.c";

class PatchVerdicts : public KernelTest {
 protected:
  std::string appending(const std::string& file, const std::string& text,
                        const std::string& name = "edit.diff") const {
    const std::string before = read_file(unpacked_series() / file);
    return write(name, diff_of(file, before, before + text));
  }

  static std::string creating(const std::string& file, const std::string& text) {
    std::string diff =
        fmt::format("--- /dev/null\n+++ b/{}\n@@ -0,0 +1,{} @@\n", file, lines_in(text).size());
    for (const std::string& line : lines_in(text)) {
      diff += '+' + line + '\n';
    }
    return diff;
  }

  const std::string scenario_ = write("read.yaml", sampling_scenario("  - read: A\n"));
};

TEST_F(PatchVerdicts, CodeThatTheImageLeavesOutMustStillCompile) {
  for (const std::string& edit :
       {appending(kLeftOutFile, "not C\n", "1.diff"),
        appending(kSmallFile, "#ifdef CONFIG_CGROUP_PERF\nnot C\n#endif\n", "2.diff")}) {
    const CommandResult result = pmusim({"run", scenario_, "--patch", edit});
    EXPECT_THAT(result, ExitsWith(125));
    EXPECT_THAT(result.errors, HasSubstr("not C"));
  }
}

TEST_F(PatchVerdicts, OnlyThePatchThatBreaksTheBuildIsBlamed) {
  const auto errors_after = [&](const std::string& first) {
    const std::string second = appending(kSmallFile, "/* A comment. */\n", "2.diff");
    return pmusim({"run", scenario_, "--each", "--patch", first, "--patch", second}).errors;
  };
  EXPECT_THAT(lines_in(errors_after(appending(kLeftOutFile, "not C\n", "1.diff"))),
              Contains(HasSubstr("p4.c does not compile")).Times(1));
  EXPECT_THAT(errors_after(patch(kSmallFile, stock(kSmallFile), "not C\n" + stock(kSmallFile))),
              HasSubstr("did not build before this patch"));
}

// The last call is reached only if all the others have given the right answers.
TEST_F(PatchVerdicts, LibraryCodeComesFromTheTreeAndTheSchedulerDoesNot) {
  const std::string edit = appending(kSmallFile, R"(
#include <linux/crc32.h>
#include <linux/gcd.h>
#include <linux/sort.h>

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static int __init try_helpers(void)
{
	int numbers[] = { 3, 1, 2 };

	sort(numbers, 3, sizeof(int), compare, NULL);
	if (numbers[0] == 1 && numbers[2] == 3 && gcd(12, 18) == 6 && int_pow(3, 4) == 81 &&
	    ~crc32_le(~0, "123456789", 9) == 0xcbf43926)
		yield();
	return 0;
}
late_initcall(try_helpers);
)");
  EXPECT_THAT(text_at(object(3, {"run", scenario_, "--patch", edit}), "/reason"),
              AllOf(HasSubstr("not modelled"), HasSubstr("yield")));
}

TEST_F(PatchVerdicts, APatchWithNoCodeInTheImageIsInconclusive) {
  const std::string edit = appending(kLeftOutFile, "int one_more;\n");
  for (Words command : {Words{"run", scenario_},
                        {"test", scenario_},
                        {"explore", scenario_},
                        {"diagnose", scenario_},
                        {"hunt", "--cpu", "zen4"}}) {
    command.insert(command.end(), {"--patch", edit});
    const json::value outcome = object(3, command);
    EXPECT_EQ(text_at(outcome, "/verdict"), "inconclusive");
    EXPECT_THAT(text_at(outcome, "/reason"), HasSubstr(kLeftOutFile));
  }
  EXPECT_THAT(pmusim({"diff", scenario_, "--patch", edit}), ExitsWith(3));
  EXPECT_THAT(pmusim({"run", scenario_, "--patch", edit, "--bisect"}), ExitsWith(125));
  // The scenario's own patch is in the image, and another patch of the series is.
  EXPECT_THAT(
      pmusim({"run",
              write("own.yaml", "patch: " + kNoEarlyDrain + '\n' + read_file(path_of(scenario_))),
              "--patch", edit}),
      ExitsWith(3));
  EXPECT_THAT(pmusim({"run", scenario_, "--patch", kNoEarlyDrain, "--patch", edit}), ExitsWith(0));
  const auto stages =
      objects(3, {"run", scenario_, "--each", "--patch", kNoEarlyDrain, "--patch", edit});
  EXPECT_EQ(text_at(stages.at(1), "/verdict"), "pass");
  EXPECT_EQ(text_at(stages.at(2), "/verdict"), "inconclusive");
}

TEST_F(PatchVerdicts, LinesThatOnlyMoveWarningsAreNotInTheImage) {
  const std::string file = "kernel/events/ring_buffer.c";
  const std::string edit =
      patch(file, stock(file), "#ifdef CONFIG_BPF_SYSCALL\nint more;\n#endif\n" + stock(file));
  EXPECT_THAT(pmusim({"run", scenario_, "--patch", edit}), ExitsWith(3));
}

TEST_F(PatchVerdicts, ANewFileOfTheDriverRuns) {
  const std::string makefile =
      read_file(path_of(appending("arch/x86/events/Makefile", "obj-y += fresh.o\n")));
  const std::string file =
      creating("arch/x86/events/fresh.c",
               "#include <linux/bug.h>\n#include <linux/init.h>\n"
               "static int __init fresh(void) { return WARN(1, \"a fresh file\"); }\n"
               "device_initcall(fresh);\n");
  const json::value outcome =
      object(1, {"run", scenario_, "--trust-patch", "--patch", write("new.diff", makefile + file)});
  EXPECT_THAT(json::serialize(violation_of(outcome, "no-warn")), HasSubstr("fresh"));
}

TEST_F(PatchVerdicts, ADriverCannotTouchTheUsersFiles) {
  const std::string victim = path_of(write("victim", "text"));
  const std::string code = fmt::format(
      "#include <linux/init.h>\n"
      "static int __init leave(void) {{\n"
      "  long call = 87;\n"  // unlink
      // A plain `syscall` would be trapped, so its bytes lie inside another instruction.
      "  asm volatile(\"call 1f + 1; 1: movl $0xc3050f, %%edx\" : \"+a\"(call) : \"D\"(\"{}\")\n"
      "               : \"rcx\", \"rdx\", \"r11\", \"memory\");\n"
      "  return pr_info(\"unlink gave %ld\\n\", call);\n"
      "}}\n"
      "device_initcall(leave);\n",
      victim);
  const std::string edit = appending(kSmallFile, code);
  pmusim({"run", scenario_, "--patch", edit, "--trace", "trace"});
  EXPECT_THAT(read_file(path_of("trace")), HasSubstr("unlink gave -1"));
  pmusim({"explore", scenario_, "--patch", edit});
  pmusim({"diagnose", scenario_, "--patch", edit});
  pmusim({"list", "anchors", scenario_, "--patch", edit});
  pmusim({"hunt", "--cpu", "zen4", "--scenarios", "1", "--patch", edit});
  EXPECT_TRUE(fs::exists(victim));
}

TEST_F(PatchVerdicts, AFlagThatLinuxWouldIgnoreIsRefused) {
  const CommandResult result = pmusim({"run", scenario_, "--cflag=-DX"});
  EXPECT_THAT(result, ExitsWith(2));
  EXPECT_THAT(result.errors, HasSubstr("--cflag"));
  const CommandResult mixed =
      pmusim({"run", scenario_, write("none.yaml", "{cpu: zen4, driver: none, steps: []}"),
              "--cflag=-DX"});
  EXPECT_THAT(mixed, ExitsWith(0));
  EXPECT_THAT(unwrapped(mixed.output), HasSubstr("has no effect on Linux"));
}

class LineAnchors : public PatchVerdicts {
 protected:
  LineAnchors() {
    const std::string overflow = write("any.yaml", sampling_scenario("  - read: A\n"));
    for (const json::value& anchor : objects(0, {"list", "anchors", overflow})) {
      if (text_at(anchor, "/function") == "x86_perf_event_update" &&
          text_at(anchor, "/anchor").starts_with("{line")) {
        anchors_.push_back(text_at(anchor, "/anchor"));
      }
    }
  }

  std::string injecting_at(const std::string& anchor) const {
    return write("line.yaml", sampling_scenario(fmt::format(
                                  "  - count: {{A: 600}}\n  - read: A\n    during: [{{at: {}, do: "
                                  "[{{overflow: A}}]}}]\n  - expect: {{A.samples: 1}}\n",
                                  anchor)));
  }

  Words anchors_;
  const std::string comments_ =
      patch(kCoreFile, stock(kCoreFile), std::string(40, '\n') + stock(kCoreFile));
};

TEST_F(LineAnchors, MeanTheSameCodeUnderAPatch) {
  ASSERT_THAT(anchors_, Not(IsEmpty()));
  for (const std::string& anchor : anchors_) {
    const std::string file = injecting_at(anchor);
    EXPECT_THAT(pmusim({"run", file, "--patch", comments_}),
                ExitsWith(pmusim({"run", file}).status))
        << anchor;
    EXPECT_THAT(pmusim({"diff", file, "--patch", comments_}), ExitsWith(0)) << anchor;
  }
  EXPECT_THAT(pmusim({"list", "anchors", scenario_, "--patch", comments_}).output,
              HasSubstr(anchors_.front()));
}

TEST_F(LineAnchors, ThatNameNoCodeAreInconclusiveWhateverTheScenarioExpects) {
  const json::value outcome = object(3, {"run", injecting_at("{line: 'x86/events/core.c:1'}")});
  EXPECT_THAT(text_at(outcome, "/reason"), HasSubstr("never reached"));
}

TEST_F(LineAnchors, AreRenumberedInAScenarioThatTakesThePatchAsItsOwn) {
  const Words patches = {"--patch", comments_, "--patch", kNoCompareAndSwap};
  int failures = 0;
  for (const std::string& anchor : anchors_) {
    Words command = {"explore", injecting_at(anchor), "--out", "small.yaml"};
    command.insert(command.end(), patches.begin(), patches.end());
    if (pmusim(command).status == 1) {
      ++failures;
      EXPECT_THAT(pmusim({"run", "small.yaml"}), ExitsWith(1));
      EXPECT_THAT(pmusim({"run", "small.yaml", "--no-patch"}), Not(ExitsWith(3)));
    }
  }
  EXPECT_GT(failures, 0);
}

}  // namespace
}  // namespace pmusim
