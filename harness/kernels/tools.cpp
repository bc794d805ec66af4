#include "harness/kernels/tools.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <set>

#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/resource_error.h"

namespace pmusim::kernels {
namespace {

constexpr std::array<std::string_view, 3> kKeptVariables = {"PATH", "LD_LIBRARY_PATH", "TMPDIR"};

std::string package_of(const std::string& program) {
  static const std::map<std::string, std::string> packages = {
      {"spatch", "coccinelle"}, {"xz", "xz-utils"}, {"sha256sum", "coreutils"},
      {"as", "binutils"},       {"ld", "binutils"}, {"dpkg-deb", "dpkg"}};
  const auto found = packages.find(program);
  return found == packages.end() ? program : found->second;
}

std::string output_of(const Command& command, CommandResult result, const std::string& failure) {
  if (result.status != 0) {
    const std::string_view said = trimmed(result.errors.empty() ? result.output : result.errors);
    throw BuildError(said.empty() ? fmt::format("{}: {} ended with status {}", failure,
                                                command.arguments.front(), result.status)
                                  : fmt::format("{}:\n{}", failure, said));
  }
  return std::move(result.output);
}

}  // namespace

void require_programs(const std::vector<std::string>& programs, const std::string& purpose) {
  std::vector<std::string> missing;
  std::set<std::string> packages;
  for (const std::string& program : programs) {
    if (!find_program(program)) {
      missing.push_back(program);
      packages.insert(package_of(program));
    }
  }
  if (!missing.empty()) {
    throw BuildError(fmt::format("{} needs {}, not found on PATH (on Debian: apt install {})",
                                 purpose, fmt::join(missing, ", "), fmt::join(packages, " ")));
  }
}

Command isolated_command(std::vector<std::string> arguments,
                         const std::filesystem::path& directory) {
  Command command{.arguments = std::move(arguments), .directory = directory};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    if (!is_among(name, kKeptVariables)) {
      command.environment[std::string(name)] = std::nullopt;
    }
  }
  command.environment["LC_ALL"] = "C";
  return command;
}

Command git_command(const std::filesystem::path& repository, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  Command command = isolated_command(std::move(arguments), repository);
  // The user's configuration says which repositories of other owners are safe.
  command.environment.erase("HOME");
  command.environment.erase("XDG_CONFIG_HOME");
  command.environment["GIT_NO_LAZY_FETCH"] = "1";  // a partial clone would write to itself
  return command;
}

std::string run_or_throw(const Command& command, const std::string& failure) {
  CommandResult result = run_command(command);
  check_for_shortage(command.arguments.front(), result);
  return output_of(command, std::move(result), failure);
}

std::string run_or_throw(const Command& command, const SandboxAccess& access,
                         const std::string& failure) {
  return output_of(command, run_in_sandbox(command, access), failure);
}

}  // namespace pmusim::kernels
