#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/caught_error.h"

// The scenario files that a user's list of files and folders stands for.
namespace pmusim {

struct ScenarioPath {
  std::filesystem::path path;
  std::filesystem::path name;  // below the folder that was named
  bool is_from_folder = false;
  std::optional<CaughtError> error;  // of a folder that gave no files
};

// Unless `searches_folders`, a folder is taken for a file, and fails when it is read.
std::vector<ScenarioPath> find_scenarios(const std::vector<std::string>& paths,
                                         bool searches_folders = true);

// Whether the scenario or one of its cases has a driver in C. It reads no pipe.
bool has_c_driver(const ScenarioPath& file);

}  // namespace pmusim
