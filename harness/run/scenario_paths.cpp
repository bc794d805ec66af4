#include "harness/run/scenario_paths.h"

#include <algorithm>
#include <utility>

#include "harness/scenario/scenario.h"

namespace pmusim {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> scenarios_below(const std::string& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if ((entry.path().extension() == ".yaml" || entry.path().extension() == ".yml") &&
        !entry.is_directory()) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw InputError({folder}, "there is no .yaml file in this folder");
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<ScenarioPath> find_scenarios(const std::vector<std::string>& paths,
                                         bool searches_folders) {
  std::vector<ScenarioPath> files;
  for (const std::string& path : paths) {
    std::optional<CaughtError> error = error_from([&] {
      if (!searches_folders || !fs::is_directory(path)) {
        files.push_back({path, fs::path(path).filename()});
        return;
      }
      for (const fs::path& file : scenarios_below(path)) {
        files.push_back({file, file.lexically_relative(path), true});
      }
    });
    if (error) {
      files.push_back({.path = path, .is_from_folder = true, .error = std::move(error)});
    }
  }
  return files;
}

bool has_c_driver(const ScenarioPath& file) {
  if (std::error_code ignored; !fs::is_regular_file(file.path, ignored)) {
    return false;
  }
  try {
    const ScenarioFile all = load_scenario(file.path);
    return !all.scenario.uses_kernel() ||
           std::ranges::any_of(all.cases,
                               [](const ScenarioCase& own) { return !own.scenario.uses_kernel(); });
  } catch (const InputError&) {
    return false;  // its own run will say what is wrong
  }
}

}  // namespace pmusim
