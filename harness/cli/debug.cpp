#include "harness/cli/debug.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "harness/cli/batch.h"
#include "harness/cli/chosen_case.h"
#include "harness/cli/debuggee.h"
#include "harness/drivers/image/gdb_bridge.h"
#include "harness/support/descriptor.h"
#include "harness/support/process.h"

namespace pmusim::cli {
namespace {

// gdb runs the same command line again, with this set.
constexpr const char* kUnderGdb = "PMUSIM_UNDER_GDB";

// The driver's faults reach the checks as signals, and gdb then stops for the violation.
constexpr std::string_view kGdbSettings = R"(
set confirm off
set breakpoint pending on
set disable-randomization off
set print inferior-events off
set print thread-events off
handle SIGSEGV SIGBUS SIGFPE SIGILL SIGVTALRM nostop noprint pass
skip -rfunction ^(__)?pmusim_
define percpu
  print *(typeof(&$arg0))((char *)&$arg0 + $gs_base)
end
document percpu
Print this CPU's copy of a per-CPU variable, as in: percpu cpu_hw_events.n_events
end
)";

void check_debug_options(const Options& options) {
  if (options.operands.size() != 1) {
    throw InputError("--gdb takes one scenario");
  }
  for (const char* other : {"each", "json", "bisect", "ktap"}) {
    if (options.has(other)) {
      throw InputError(fmt::format("--gdb does not go with --{}", other));
    }
  }
  std::vector<std::string> inputs = options.image.patches;
  inputs.push_back(options.operands.front());
  for (const std::string& input : inputs) {
    if (std::error_code error; std::filesystem::is_other(input, error)) {
      throw InputError({input}, "gdb starts pmusim again, so this must be a file, not a pipe");
    }
  }
  if (!find_program("gdb")) {
    throw InputError("--gdb needs gdb, which is not installed (Debian package: gdb)");
  }
}

[[noreturn]] void become_gdb(const Options& options, const DriverImage& image) {
  const Descriptor script(memfd_create("pmusim.gdb", 0));
  if (!script.write_all(fmt::format("{}set environment {} 1\n{}", kGdbSettings, kUnderGdb,
                                    gdb_bridge::script()))) {
    throw InputError("cannot write gdb's commands: " + last_system_error());
  }
  std::vector<std::string> words = {"gdb",
                                    "--quiet",
                                    "--directory",
                                    image.files.sources,
                                    "--command",
                                    fmt::format("/proc/self/fd/{}", script.number()),
                                    "--eval-command",
                                    "run"};
  for (const std::string& command : options.texts("gdb-command")) {
    words.insert(words.end(), {"--batch", "--eval-command", command});
  }
  words.insert(words.end(), {"--args", std::filesystem::read_symlink("/proc/self/exe")});
  words.insert(words.end(), options.arguments.begin() + 1, options.arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  std::signal(SIGPIPE, SIG_DFL);
  unsetenv("DEBUGINFOD_URLS");  // the driver's debug information is all here
  execvp("gdb", pointers.data());
  throw InputError("cannot start gdb: " + last_system_error());
}

}  // namespace

Status debug_scenario(const Options& options) {
  check_debug_options(options);
  const Setup setup(chosen_scenario(options));
  const std::optional<unsigned> step = options.number("stop", 0, setup.scenario.steps.size() + 1);
  const DriverImage image = Images(options.image).get(setup.scenario);
  if (std::getenv(kUnderGdb) != nullptr) {
    replay_under_gdb(options, setup, image, step);
    return Status::passed;
  }
  const Status status = run_batch(options);
  if (status == Status::no_kernel || status > Status::failed) {
    return status;
  }
  become_gdb(options, image);
}

}  // namespace pmusim::cli
