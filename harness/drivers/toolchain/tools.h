#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "harness/support/embedded_file.h"
#include "harness/support/sandbox.h"

// Runs the compiler, the assembler and the linker, and writes the files that they read.
namespace pmusim {

std::span<const EmbeddedFile> driver_headers();
std::span<const EmbeddedFile> runtime_files();
std::span<const EmbeddedFile> toolchain_sources();

namespace toolchain {

// Runs it in a sandbox, and returns its output. Throws BuildError with its messages if it fails.
std::string run_tool(std::vector<std::string> arguments, const SandboxAccess& access,
                     std::string input = {});

// Leaves equal files alone, so that make sees no change.
void write_embedded(std::span<const EmbeddedFile> files, const std::filesystem::path& directory);

// The directory that `file` is to be in, made if need be.
std::filesystem::path prepared_directory_of(const std::filesystem::path& file);

}  // namespace toolchain
// A compiler flag that keeps the working directory out of the debug information.
inline std::string without_working_directory() {
  return "-fdebug-prefix-map=" + std::filesystem::current_path().string() + "=.";
}

}  // namespace pmusim
