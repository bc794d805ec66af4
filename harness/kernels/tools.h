#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "harness/support/process.h"
#include "harness/support/sandbox.h"

// Runs the programs that fetch, patch and build a kernel.
namespace pmusim::kernels {

using Progress = std::function<void(const std::string& line)>;

// Throws a BuildError that names every missing program and the Debian packages that have them.
void require_programs(const std::vector<std::string>& programs, const std::string& purpose);

// A command that sees next to nothing of the user's environment. Kbuild takes hundreds of its
// variables from there, so only a list of what to keep can be complete.
Command isolated_command(std::vector<std::string> arguments,
                         const std::filesystem::path& directory);
Command git_command(const std::filesystem::path& repository, std::vector<std::string> arguments);

// Returns the standard output. On failure, throws BuildError with `failure` and the tool's words.
std::string run_or_throw(const Command& command, const std::string& failure);
// The same in a sandbox.
std::string run_or_throw(const Command& command, const SandboxAccess& access,
                         const std::string& failure);

}  // namespace pmusim::kernels
