#include "harness/drivers/toolchain/tools.h"

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/process.h"
#include "harness/support/resource_error.h"

namespace pmusim::toolchain {

std::string run_tool(std::vector<std::string> arguments, const SandboxAccess& access,
                     std::string input) {
  // Only a user's own flags have paths that are not absolute, and those can read all.
  const bool sees_all = access.readable == std::vector<std::filesystem::path>{"/"};
  const Command command{.arguments = std::move(arguments),
                        .directory = sees_all ? std::filesystem::current_path() : "",
                        .environment = {{"LC_ALL", "C"}},
                        .input = std::move(input)};
  CommandResult result = run_in_sandbox(command, access);
  if (result.status != 0) {
    throw BuildError(fmt::format("{} failed with status {}:\n{}", command.arguments[0],
                                 result.status, result.errors));
  }
  return std::move(result.output);
}

void write_embedded(std::span<const EmbeddedFile> files, const std::filesystem::path& directory) {
  for (const EmbeddedFile& file : files) {
    const std::filesystem::path path = directory / file.name;
    prepared_directory_of(path);
    if (!exists(path) || read_file(path) != file.text) {
      write_file(path, file.text);
    }
  }
}

std::filesystem::path prepared_directory_of(const std::filesystem::path& file) {
  std::filesystem::path directory = absolute(file).parent_path();
  std::error_code error;
  create_directories(directory, error);
  if (error.value() == ENOSPC || error.value() == EDQUOT) {
    throw ResourceError(fmt::format("cannot create {}: {}", directory.string(), error.message()));
  }
  if (error) {
    throw BuildError(fmt::format("cannot create {}: {}", directory.string(), error.message()));
  }
  return directory;
}

}  // namespace pmusim::toolchain
