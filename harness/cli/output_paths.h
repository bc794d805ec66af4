#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "harness/cli/options.h"
#include "harness/report/replay/replay.h"

namespace pmusim::cli {

// Throws InputError for an output of `run`, `test` or `explore` that could not be written, or that
// would overwrite an input or another output.
void check_outputs(const Options& options);

// Where the exports of each run go: into the file that an option names, or below its folder.
class ExportPaths {
 public:
  explicit ExportPaths(const Options& options) : options_(options) {}

  // `name` is the scenario's path below its operand. In `test`, only a folder gets its cases.
  std::vector<ExportTarget> next(const std::filesystem::path& name,
                                 std::optional<unsigned> case_number);

 private:
  const Options& options_;
  std::set<std::string> stems_;
};

}  // namespace pmusim::cli
