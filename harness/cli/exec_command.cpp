#include <cstdlib>

#include "harness/cli/commands.h"
#include "harness/programs/exec/exec.h"

namespace pmusim::cli {
namespace {

// The exit status is the program's, which no Status can say.
Status exec_program(const Options& options) {
  if (!options.cpu) {
    throw InputError("exec needs --cpu; `pmusim list cpus` shows the processors");
  }
  std::exit(exec::run_program({.command = options.operands,
                               .cpu = *options.cpu,
                               .cpus = options.text("cpus").value_or("1"),
                               .image = options.image,
                               .seed = options.number("seed").value_or(0),
                               .trace = options.trace,
                               .html = options.text("html"),
                               .replay_command = options.arguments}));
}

}  // namespace

CommandInfo describe_exec() {
  std::vector<OptionInfo> options = driver_options_and(
      {{"cpu", "CPU", "the processor to simulate; required"},
       {"cpus", "N", "how many CPUs it has, or their core types such as core,atom (default 1)"},
       {"seed", "N", "decides the random bytes that the program gets (default 0)"},
       {"trace", "FILE", "write the full trace"},
       {"html", "FILE", "draw the start of the run in a web page"}});
  std::erase_if(options, [](const OptionInfo& option) {
    return option.name == "no-patch" || option.name == "cflag" || option.name == "json" ||
           option.name == "bisect";
  });
  return {"exec", "-- PROGRAM ARG...", "Run an unmodified program on a simulated machine",
          std::move(options), exec_program};
}

}  // namespace pmusim::cli
