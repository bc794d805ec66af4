#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/process.h"

// Runs the programs that read a stranger's patch, under bubblewrap. Such a program has no network,
// sees no other process, and of the file system sees only the system's tools and what it is given.
namespace pmusim {

struct SandboxAccess {
  std::vector<std::filesystem::path> readable;
  std::filesystem::path writable;  // a folder, or empty
};

// Nothing if this machine can give a sandbox.
std::optional<std::string> why_no_sandbox();

// Runs the command as it is where no sandbox can be had. Throws ResourceError if it fails for want
// of disk space or memory, and otherwise as run_command() does.
CommandResult run_in_sandbox(Command command, const SandboxAccess& access);

// Reads what a sandboxed program has left in its folder. Throws BuildError for anything but a plain
// file, as a link could lead to one that the program itself may not read.
std::string read_sandbox_file(const std::filesystem::path& folder, const std::string& name);

}  // namespace pmusim
