#include "harness/support/sandbox.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/resource_error.h"
#include "harness/support/seccomp_filters.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

namespace fs = std::filesystem;

// Not all of /etc, which holds secrets that root can read.
constexpr const char* kSystemPaths[] = {"/usr",
                                        "/bin",
                                        "/sbin",
                                        "/lib",
                                        "/lib32",
                                        "/lib64",
                                        "/opt",
                                        "/nix/store",
                                        "/gnu/store",
                                        "/etc/group",
                                        "/etc/ld.so.cache",
                                        "/etc/alternatives",
                                        "/etc/passwd",
                                        "/etc/ocamlfind.conf"};

// In memory, and gone with the sandbox. /tmp may hold the user's sources.
constexpr const char* kOwnTemporaryFolder = "/dev/tmp";

// Programs that read files of their own from beside their `bin`.
constexpr const char* kProgramsWithPrefix[] = {"gcc", "ld", "bison", "spatch"};

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

// Where the tools lie, if that is not in the system's folders. Never all of the user's home.
std::set<fs::path> tool_folders() {
  std::set<fs::path> folders;
  const std::string lists =
      environment_variable("PATH") + ':' + environment_variable("LD_LIBRARY_PATH");
  for (const std::string_view folder : split(lists, ':')) {
    folders.emplace(folder);
  }
  for (const char* program : kProgramsWithPrefix) {
    if (const std::optional<fs::path> found = find_program(program)) {
      const fs::path folder = fs::canonical(*found).parent_path();
      folders.insert({folder, folder.filename() == "bin" ? folder.parent_path() : folder});
    }
  }
  const fs::path home = environment_variable("HOME");
  std::erase_if(folders, [&](const fs::path& folder) {
    const auto holds_it = [&](const char* system) { return is_within(folder, system); };
    return !folder.is_absolute() || folder == "/" || is_within(home, folder) ||
           std::ranges::any_of(kSystemPaths, holds_it);
  });
  return folders;
}

Command under_bubblewrap(Command command, const SandboxAccess& access) {
  std::vector<std::string> words = {
      "bwrap", "--unshare-all",     "--unshare-user", "--cap-drop", "ALL", "--seccomp",
      "3",     "--die-with-parent", "--new-session"};
  const auto bind = [&](const char* how, const fs::path& path) {
    words.insert(words.end(), {how, fs::absolute(path), fs::absolute(path)});
  };
  const auto add_devices = [&] {
    words.insert(words.end(), {"--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc", "--dir",
                               kOwnTemporaryFolder});
  };
  if (std::ranges::count(access.readable, "/") != 0) {
    bind("--ro-bind", "/");
    add_devices();
    bind("--ro-bind-try", "/dev/shm");
  } else {
    add_devices();
    words.insert(words.end(), {"--dir", "/tmp"});
    for (const char* path : kSystemPaths) {
      bind("--ro-bind-try", path);
    }
    for (const fs::path& folder : tool_folders()) {
      bind("--ro-bind-try", folder);
    }
    for (const fs::path& path : access.readable) {
      bind("--ro-bind", path);
    }
  }
  if (!access.writable.empty()) {
    bind("--bind", access.writable);
  }
  words.insert(
      words.end(),
      {"--chdir", command.directory.empty() ? "/" : fs::absolute(command.directory), "--"});
  // bubblewrap sets PWD itself, after all other variables.
  if (const auto own = command.environment.find("PWD");
      own != command.environment.end() && own->second) {
    words.insert(words.end(), {"/usr/bin/env", "PWD=" + *own->second});
  }
  command.arguments.insert(command.arguments.begin(), words.begin(), words.end());
  std::optional<std::string>& temporary = command.environment["TMPDIR"];
  temporary = temporary.value_or(kOwnTemporaryFolder);
  command.environment["CCACHE_DISABLE"] = "1";  // `gcc` may be ccache, whose folder is out of reach
  command.third_input = filter_against_sockets();
  return command;
}

}  // namespace

std::optional<std::string> why_no_sandbox() {
  const std::optional<fs::path> program = find_program("bwrap");
  if (!program) {
    return "bwrap is not on PATH (on Debian: apt install bubblewrap)";
  }
  static std::mutex mutex;
  static std::map<fs::path, std::optional<std::string>> tried;
  const std::lock_guard guard(mutex);
  if (!tried.contains(*program)) {
    const CommandResult result =
        run_command(under_bubblewrap({.arguments = {"/bin/sh", "-c", ":"}}, {}));
    tried[*program] =
        result.status == 0
            ? std::nullopt
            : std::optional(fmt::format("bwrap does not work here ({})", trimmed(result.errors)));
  }
  return tried[*program];
}

CommandResult run_in_sandbox(Command command, const SandboxAccess& access) {
  const std::string program = command.arguments.at(0);
  // run_command() has the better message for a program that is missing.
  const bool is_sandboxed =
      !why_no_sandbox() && (program.find('/') != program.npos || find_program(program));
  CommandResult result =
      run_command(is_sandboxed ? under_bubblewrap(std::move(command), access) : command);
  check_for_shortage(program, result);
  return result;
}

std::string read_sandbox_file(const fs::path& folder, const std::string& name) {
  std::error_code error;
  const fs::path file = fs::canonical(folder / name, error);
  if (error || !is_within(file, fs::canonical(folder)) || !fs::is_regular_file(file)) {
    throw BuildError(fmt::format("the build has left no plain file {}", name));
  }
  return read_file(file);
}

}  // namespace pmusim
