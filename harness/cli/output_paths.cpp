#include "harness/cli/output_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/cli/batch.h"
#include "harness/cli/input_files.h"
#include "harness/report/golden_trace.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::cli {
namespace {

namespace fs = std::filesystem;

struct ExportOption {
  const char* name;
  exports::Format format;
  const char* suffix;
};

constexpr ExportOption kExportOptions[] = {{"html", exports::Format::html, ".html"},
                                           {"vcd", exports::Format::vcd, ".vcd"},
                                           {"perfetto", exports::Format::perfetto, ".json"},
                                           {"perf-data", exports::Format::perf_data, ".data"}};

bool names_folder(const std::string& path) {
  std::error_code ignored;
  return path.ends_with('/') || fs::is_directory(path, ignored);
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw InputError({folder.string()}, "cannot make this folder: " + error.message());
  }
  check_writable(folder / "export");
}

struct PlannedOutput {
  std::string option;
  fs::path path;
};

// Those that the options do not name one by one.
std::vector<PlannedOutput> outputs_of_scenarios(const Options& options,
                                                const std::vector<ScenarioPath>& files,
                                                const InputFiles& inputs) {
  std::vector<PlannedOutput> outputs;
  ExportPaths paths(options);
  for (const ScenarioPath& file : files) {
    for (unsigned number = 0; number <= inputs.cases_in(file.path); ++number) {
      for (const ExportTarget& target :
           paths.next(file.name, number == 0 ? std::nullopt : std::optional(number))) {
        if (target.is_in_folder) {
          outputs.push_back(
              {std::ranges::find(kExportOptions, target.format, &ExportOption::format)->name,
               target.path});
        }
      }
    }
    if (options.update) {
      outputs.push_back({"update", golden_path(file.path)});
    }
  }
  return outputs;
}

void check_is_no_input(const PlannedOutput& output, const InputFiles& inputs) {
  const auto& [option, path] = output;
  std::optional<std::string> role = inputs.role_of(path, option != "update");
  // `run --html a.yaml b.yaml` is a forgotten word, and must not cost a scenario. Only --out is
  // meant to replace one.
  std::error_code ignored;
  if (!role && option != "out" && (path.extension() == ".yaml" || path.extension() == ".yml") &&
      fs::is_regular_file(path, ignored)) {
    role = "this scenario";
  }
  if (role) {
    throw InputError({path.string()}, fmt::format("--{} would overwrite {}", option, *role));
  }
}

void check_files(const Options& options, const std::vector<std::string>& names) {
  std::vector<PlannedOutput> outputs;
  for (const std::string& name : names) {
    const fs::path path = *options.text(name);
    if (path.empty()) {
      throw InputError(fmt::format("--{} needs the name of a file", name));
    }
    check_writable(path);
    outputs.push_back({name, path});
  }
  const auto is_given = [&](const ExportOption& option) { return options.has(option.name); };
  if (names.empty() && !options.update && std::ranges::none_of(kExportOptions, is_given)) {
    return;
  }
  const std::vector<ScenarioPath> files = options.scenarios();
  const InputFiles inputs(options, files);
  std::ranges::move(outputs_of_scenarios(options, files, inputs), std::back_inserter(outputs));
  std::map<fs::path, std::string> writers;
  for (const PlannedOutput& output : outputs) {
    check_is_no_input(output, inputs);
    std::error_code error;
    const auto [writer, is_first] =
        writers.emplace(fs::weakly_canonical(fs::absolute(output.path), error), output.option);
    if (!is_first && !error && writer->second != output.option &&
        (!fs::exists(output.path) || fs::is_regular_file(output.path))) {
      throw InputError({output.path.string()}, fmt::format("both --{} and --{} name this file",
                                                           writer->second, output.option));
    }
  }
}

}  // namespace

void check_outputs(const Options& options) {
  if (options.json && options.has("ktap")) {
    throw InputError("--json and --ktap both go to standard output; choose one");
  }
  const bool has_several = options.operands.size() > 1 ||
                           (options.command == "test" && names_folder(options.operands.front()));
  std::vector<std::string> files;
  for (const ExportOption& option : kExportOptions) {
    const std::optional<std::string> path = options.text(option.name);
    if (!path) {
      continue;
    }
    if (options.has("each")) {
      throw InputError(fmt::format("--{} shows one kernel's run; leave out --each", option.name));
    }
    if (names_folder(*path)) {
      prepare_folder(*path);
    } else if (has_several) {
      throw InputError(fmt::format(
          "--{0} writes a file for each scenario; for several, name a folder, as in --{0} out/",
          option.name));
    } else {
      files.emplace_back(option.name);
    }
  }
  for (const char* name : {"trace", "junit", "out", "state"}) {
    if (options.has(name)) {
      files.emplace_back(name);
    }
  }
  check_files(options, files);
}

std::vector<ExportTarget> ExportPaths::next(const fs::path& name,
                                            std::optional<unsigned> case_number) {
  const std::string wanted = fs::path(name).replace_extension().string() +
                             (case_number ? fmt::format(".case{}", *case_number) : "");
  std::string stem = wanted;
  for (unsigned number = 2; !stems_.insert(stem).second; ++number) {
    stem = fmt::format("{}-{}", wanted, number);
  }
  std::vector<ExportTarget> targets;
  for (const ExportOption& option : kExportOptions) {
    const std::optional<std::string> path = options_.text(option.name);
    if (path && names_folder(*path)) {
      targets.push_back({option.format, fs::path(*path) / (stem + option.suffix), true});
    } else if (path && case_number == options_.case_number) {
      targets.push_back({option.format, *path});
    }
  }
  return targets;
}

}  // namespace pmusim::cli
