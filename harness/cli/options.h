#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/image_request.h"
#include "harness/run/scenario_paths.h"

// The command line, parsed.
namespace pmusim::cli {

struct Options {
  std::string program;  // as it was typed
  std::string command;  // "run", "driver build", ...; empty for the help or the version
  std::vector<std::string> operands;
  std::vector<std::string> arguments;  // all of the command line, the program first
  std::string help;

  // Those that several commands share.
  ImageRequest image;
  std::optional<std::string> trace;
  std::optional<std::string> cpu;
  std::optional<unsigned> case_number;  // from 1
  unsigned jobs = 1;
  bool json = false;

  // All that were given, by name without the dashes. A flag has no values.
  std::map<std::string, std::vector<std::string>> given;

  // What the operands name. Except in `run`, a folder stands for the scenarios below it.
  std::vector<ScenarioPath> scenarios() const { return find_scenarios(operands, command != "run"); }

  bool has(const std::string& name) const { return given.contains(name); }
  std::vector<std::string> texts(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  // These throw InputError.
  std::optional<std::uint64_t> number(const std::string& name, std::uint64_t least = 0,
                                      std::uint64_t most = ~std::uint64_t{0}) const;
  std::optional<double> seconds(const std::string& name) const;
};

// Throws InputError.
Options parse_options(const std::vector<std::string>& arguments);

}  // namespace pmusim::cli
