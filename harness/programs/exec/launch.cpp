#include "harness/programs/exec/launch.h"

#include <fmt/format.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "harness/support/descriptor.h"
#include "harness/support/error.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim::exec {
namespace {

namespace fs = std::filesystem;

fs::path path_of_tool() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {PMUSIM_INSTALLED_TOOL, PMUSIM_BUILT_TOOL}) {
    if (fs::exists(folder / place)) {
      return folder / place;
    }
  }
  throw BuildError(
      fmt::format("{} is missing", (folder / PMUSIM_INSTALLED_TOOL).lexically_normal().string()));
}

// pmusim answers the call itself. This holds even if a program gets past the tool.
void forbid_the_hosts_events() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(perf_event_open), 0);
  seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
  seccomp_load(filter);
  seccomp_release(filter);
}

}  // namespace

fs::path path_of_program(const std::string& name) {
  const std::optional<fs::path> path =
      name.find('/') != std::string::npos ? name : find_program(name);
  if (!path) {
    throw InputError(fmt::format("there is no program {} on the PATH", in_quotes(name)));
  }
  if (access(path->c_str(), X_OK) != 0 || fs::is_directory(*path)) {
    throw InputError(
        {name}, fs::is_directory(*path) ? "is a folder" : "cannot be run: " + last_system_error());
  }
  return *path;
}

pid_t launch(const std::vector<std::string>& command, const std::string& socket,
             std::uint64_t seed) {
  std::vector<std::string> words = {path_of_tool(),
                                    "--command-line-only=yes",
                                    "--tool=pmusim",
                                    "--quiet",
                                    "--vgdb=no",
                                    "--trace-children=yes",
                                    "--run-libc-freeres=no",
                                    "--run-cxx-freeres=no",
                                    "--sigill-diagnostics=no",
                                    "--socket=" + socket,
                                    fmt::format("--seed={}", seed),
                                    "--"};
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  const pid_t pid = fork();
  if (pid < 0) {
    throw BuildError("cannot start the program: " + last_system_error());
  }
  if (pid == 0) {
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
      std::signal(signal, SIG_DFL);
    }
    forbid_the_hosts_events();
    execv(arguments.front(), arguments.data());
    _exit(127);
  }
  return pid;
}

}  // namespace pmusim::exec
