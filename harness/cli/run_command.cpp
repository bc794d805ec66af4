// `run` and `test`.
#include "harness/cli/batch.h"
#include "harness/cli/commands.h"
#include "harness/cli/debug.h"
#include "harness/cli/each_patch.h"
#include "harness/cli/trial.h"

namespace pmusim::cli {
namespace {

std::vector<OptionInfo> replay_options_and(const std::vector<OptionInfo>& own) {
  std::vector<OptionInfo> options = driver_options_and(
      {{"each", "", "give a verdict on the base and after every patch"},
       {"trace", "FILE", "write the full trace"},
       {"html", "FILE", "draw the run in a web page; a folder gets one for each scenario"},
       {"vcd", "FILE", "write PMIs, NMIs, status and counters for GTKWave; or a folder"},
       {"perfetto", "FILE", "write a trace for Perfetto; or a folder"},
       {"perf-data", "FILE", "write the samples for `perf script`; or a folder"},
       {"ktap", "", "print the verdicts as KTAP"},
       {"junit", "FILE", "write the verdicts as JUnit XML"},
       {"tick-every-cycle", "", "clock the model in every cycle; slower, with the same result"}});
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

Status run_scenarios(const Options& options) {
  if (options.update && overrides_kernel(options)) {
    throw InputError(
        "--update writes the goldens of each scenario's own kernel; leave out --kernel, --patch, "
        "--no-patch, --each and --bisect");
  }
  check_outputs(options);
  if (options.has("gdb") || options.has("stop") || options.has("gdb-command")) {
    return debug_scenario(options);
  }
  return options.has("each") ? review_each_patch(options) : run_batch(options);
}

}  // namespace

CommandInfo describe_run() {
  return {"run", "FILE...", "Replay scenarios and check the driver against the truth",
          replay_options_and(
              {{"case", "N", "run the scenario's Nth case instead"},
               {"gdb", "", "stop in gdb at the first violation"},
               {"stop", "STEP", "with --gdb: stop at this step instead"},
               {"gdb-command", "CMD",
                "with --gdb: run this command at the stop, and leave; repeatable", true}}),
          run_scenarios};
}

CommandInfo describe_test() {
  return {"test", "PATH...", "Hold scenarios and their cases to `fails` and golden traces",
          replay_options_and({{"update", "", "write the golden traces"}}), run_scenarios};
}

}  // namespace pmusim::cli
