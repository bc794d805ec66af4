#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Runs other programs and collects their output.
namespace pmusim {

// A program to run. No shell is involved, so arguments stay text.
struct Command {
  std::vector<std::string> arguments;                             // the first is looked up on PATH
  std::filesystem::path directory;                                // empty: the current one
  std::map<std::string, std::optional<std::string>> environment;  // changes; nullopt unsets
  std::string input;
  // What it can read from descriptor 3. If this is given, it inherits no higher descriptor.
  std::optional<std::string> third_input;
};

struct CommandResult {
  int status = 0;  // 128 + N after signal N
  std::string output;
  std::string errors;
};

// Throws BuildError, naming the program, if it is not installed. Safe to call from several
// threads. The child dies with this process.
CommandResult run_command(const Command& command);

// Empty if it is not set.
std::string environment_variable(const char* name);

unsigned usable_processors();

std::optional<std::filesystem::path> find_program(const std::string& name);

// The word as a POSIX shell needs it typed; unchanged if it needs no quotes.
std::string shell_quoted(std::string_view word);

}  // namespace pmusim
