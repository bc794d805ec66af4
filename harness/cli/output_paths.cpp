#include "harness/cli/output_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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

// `run --html a.yaml b.yaml` is a forgotten word, and must not cost a scenario. Only
// --out is meant to replace one, so long as it is not the one that is searched.
void check_is_no_input(const Options& options, const std::string& option, const fs::path& path) {
  const auto is_path = [&](const std::string& input) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && fs::equivalent(input, path, ignored);
  };
  const bool is_yaml = path.extension() == ".yaml" || path.extension() == ".yml";
  if ((is_yaml && option != "out" && is_path(path)) ||
      std::ranges::any_of(options.operands, is_path) ||
      std::ranges::any_of(options.patches, is_path)) {
    throw InputError({path.string()},
                     fmt::format("--{} would overwrite this scenario or patch", option));
  }
}

void check_files(const Options& options, const std::vector<std::string>& names) {
  std::map<fs::path, std::string> writers;
  for (const std::string& name : names) {
    const fs::path path = *options.text(name);
    if (path.empty()) {
      throw InputError(fmt::format("--{} needs the name of a file", name));
    }
    check_writable(path);
    check_is_no_input(options, name, path);
    const auto [writer, is_first] = writers.emplace(fs::absolute(path).lexically_normal(), name);
    if (!is_first && (!fs::exists(path) || fs::is_regular_file(path))) {
      throw InputError({path.string()},
                       fmt::format("both --{} and --{} name this file", writer->second, name));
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
