#include "harness/cli/commands.h"

#include <fmt/format.h>

#include "harness/kernels/builder.h"

namespace pmusim::cli {

const std::vector<CommandInfo>& all_commands() {
  static const std::vector<CommandInfo> commands = {
      describe_review(), describe_run(),    describe_test(),     describe_explore(),
      describe_hunt(),   describe_exec(),   describe_diagnose(), describe_fix(),
      describe_merge(),  describe_diff(),   describe_new(),      describe_driver_build(),
      describe_list(),   describe_schema(), describe_manual(),   describe_completion()};
  return commands;
}

std::vector<OptionInfo> driver_options_and(const std::vector<OptionInfo>& own) {
  std::vector<OptionInfo> options = {
      {"kernel", "KERNEL",
       fmt::format("a version, a tree, TREE@REV or a tarball (default {})",
                   kernels::kDefaultKernel)},
      {"patch", "FILE",
       "apply a diff, mails, a folder, a quilt series, BASE..HEAD, a .cocci rule, or - for "
       "standard input; repeatable",
       true},
      {"with-fixes", "", "apply pmusim's own fixes for its findings first"},
      {"strict", "NAME", "switch off an allowance of `pmusim list allowances`, or all; repeatable",
       true},
      {"no-patch", "", "leave out the scenario's own patches"},
      {"trust-patch", "", "build a patch that changes scripts, where no sandbox can be had"},
      {"cflag", "FLAG", "compile a driver in C with this flag; repeatable", true},
      {"json", "", "print one JSON object a line"},
      {"jobs", "N", "use so many processors (default all)"},
      {"bisect", "", "use the exit codes of `git bisect run`"}};
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

}  // namespace pmusim::cli
