#pragma once

#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "harness/cli/output.h"

// The table that the parser, the help, the man page and the completion are all made from.
namespace pmusim::cli {

struct OptionInfo {
  std::string name;
  std::string value;  // "FILE", "DIR", "KERNEL", "CPU", "N", ...; empty for a flag
  std::string about;
  bool is_repeatable = false;
  char letter = 0;                 // of its short form
  std::vector<std::string> words;  // its values, if they are a fixed set
};

struct CommandInfo {
  std::string name;
  std::string operands;  // in brackets if they may be left out
  std::string about;
  std::vector<OptionInfo> options;
  // Prints its own results, and returns the status that decides the exit code.
  Status (*perform)(const Options& options);
  std::vector<std::string> words;  // the values of its first operand, if they are a fixed set
};

const std::vector<CommandInfo>& all_commands();

// The options of every command that runs a driver, followed by these.
std::vector<OptionInfo> driver_options_and(const std::vector<OptionInfo>& own);

// Throws InputError for an output of `run`, `test` or `explore` that could not be written, or that
// would overwrite an input or another output.
void check_outputs(const Options& options);

CommandInfo describe_review();
CommandInfo describe_run();
CommandInfo describe_test();
CommandInfo describe_explore();
CommandInfo describe_hunt();
CommandInfo describe_exec();
CommandInfo describe_diagnose();
CommandInfo describe_fix();
CommandInfo describe_merge();
CommandInfo describe_diff();
CommandInfo describe_new();
CommandInfo describe_driver_build();
CommandInfo describe_list();
CommandInfo describe_schema();
CommandInfo describe_manual();
CommandInfo describe_completion();

}  // namespace pmusim::cli
