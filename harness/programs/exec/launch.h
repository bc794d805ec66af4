#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace pmusim::exec {

// The path of the program that a shell would run. Throws InputError.
std::filesystem::path path_of_program(const std::string& name);

// Starts the command under the tool, which connects to that socket. Returns the host's pid.
pid_t launch(const std::vector<std::string>& command, const std::string& socket,
             std::uint64_t seed);

}  // namespace pmusim::exec
