// The limits of docs/scenarios.md, each from both sides.
#include <functional>

#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

const std::string kBareMachine = "cpu: zen4\ndriver: none\n";
const std::string kNoSteps = kBareMachine + "steps: []\n";

// Each "{}" in the part becomes its number.
std::string numbered(std::string_view part, std::size_t times) {
  std::string text;
  const bool has_number = part.find("{}") != std::string_view::npos;
  for (std::size_t number = 0; number < times; ++number) {
    text += has_number ? fmt::format(fmt::runtime(part), number) : std::string(part);
  }
  return text;
}

class Limits : public ProgramTest {
 protected:
  CommandResult run_in_200_mib(const std::string& file) const {
    return run_command(scripted("ulimit -v 204800; exec \"$@\"", {"run", file}));
  }

  void expect_refused(const std::string& text, const std::string& cause) const {
    const CommandResult result = run_in_200_mib(write("past.yaml", text));
    EXPECT_THAT(result, ExitsWith(2)) << cause;
    EXPECT_THAT(result.errors, AllOf(StartsWith("past.yaml"), HasSubstr(cause)));
  }
};

struct StatedLimit {
  std::size_t most;
  std::string cause;
  std::function<std::string(std::size_t)> text;
};

std::string nested_repeats(std::size_t levels, int times, const std::string& step) {
  return kBareMachine +
         "steps: " + numbered(fmt::format("[repeat: {{times: {}, steps: ", times), levels) + step +
         numbered("}]", levels);
}

std::string some_events(std::size_t count) {
  return "events:\n" + numbered("  e{}: branches\n", count);
}

TEST_F(Limits, InputAtALimitRunsAndInputPastItIsRefused) {
  const StatedLimit limits[] = {
      {4 << 20, "larger than the limit",
       [](auto n) { return kNoSteps + std::string(n - kNoSteps.size(), '#'); }},
      {83'331, "250000 values",
       [](auto n) { return kBareMachine + "steps:\n" + numbered("- pmi: hold\n", n); }},
      {31, "32 levels", [](auto n) { return nested_repeats(n, 1, "[pmi: hold]"); }},
      {256, "256 CPUs",
       [](auto n) {
         return fmt::format("cpu: {{base: zen4, max-cpus: 256}}\ncpus: {}\nsteps: []", n);
       }},
      {15, "32768 pages",
       [](auto n) {
         return fmt::format(
             "cpu: zen4\nsteps: []\nevents: {{A: {{event: cycles, period: 1e6, pages: 2^{}}}}}", n);
       }},
      {100'000'000, "100000000 steps", [](auto n) { return nested_repeats(1, n, "[]"); }},
      {4096, "4096 events", [](auto n) { return kNoSteps + some_events(n); }},
      {1024, "1024 tasks", [](auto n) { return kNoSteps + "tasks:\n" + numbered("- t{}\n", n); }},
      {1024, "1024 settings or names",
       [](auto n) { return "cpu: zen4\nsteps: []\nneeds:\n" + numbered("- arch-pebs\n", n); }},
      {4096, "4096 bytes in a name",
       [](auto n) { return kNoSteps + "tasks: " + std::string(n, 't'); }},
      {63, "64 terms",
       [](auto n) { return kNoSteps + "events: cpu/" + numbered("time,", n) + "time/"; }},
      {15, "16 terms in a sum", [](auto n) { return kNoSteps + "cpus: 1" + numbered("+0", n); }},
      {1000, "1000 cases",
       [](auto n) { return kNoSteps + "cases:\n" + numbered("- cpus: 1\n", n); }},
      {16, "32768 events in all cases",
       [](auto n) {
         return kNoSteps + some_events(2048) + "cases:\n" + numbered("- cpus: 1\n", n);
       }},
      {20, "all cases written out", [](auto n) {
         return kNoSteps + "about: " + std::string(100'000, 'x') + "\ncases:\n" +
                numbered("- cpus: 1\n", n);
       }}};
  for (const StatedLimit& limit : limits) {
    EXPECT_THAT(pmusim({"run", write("at.yaml", limit.text(limit.most))}), ExitsWith(0))
        << limit.cause;
    expect_refused(limit.text(limit.most + 1), limit.cause);
  }
}

TEST_F(Limits, TheCostliestInputIsRefusedInLittleMemory) {
  constexpr std::size_t kBytes = (4 << 20) - 100;
  std::string aliases = "a0: &a0 {x: 1}\n";
  for (int level = 1; level < 40; ++level) {
    aliases += fmt::format("a{0}: &a{0} {{<<: *a{1}, y{0}: [*a{1}, *a{1}]}}\n", level, level - 1);
  }
  expect_refused(aliases, "aliases expanded");
  expect_refused("- &a " + std::string(1 << 20, 'x') + numbered("\n- *a", 1000), "8 MiB");
  expect_refused("a: [" + numbered("1,", kBytes / 2) + "]", "250000 values");
  expect_refused("[" + numbered("1,", kBytes / 2) + "]", "punctuation marks");
  expect_refused("[" + numbered("a\n#\n", kBytes / 4) + "]", "punctuation marks and lines");
  expect_refused(std::string(kBytes, '{'), "punctuation marks");
  expect_refused(numbered("- ", kBytes / 2), "nested deeper");
  expect_refused(nested_repeats(30, 1000, "[pmi: hold]"), "100000000 steps");
  write("loop", "base: ./loop\nabout: [" + numbered("1,", kBytes / 2 - 100) + "]");
  EXPECT_THAT(run_in_200_mib(write("s.yaml", "cpu: ./loop\nsteps: []")).errors,
              HasSubstr("limit of 131072 bytes"));
  EXPECT_THAT(run_in_200_mib("/dev/zero").errors, HasSubstr("larger than the limit"));
}

}  // namespace
}  // namespace pmusim
