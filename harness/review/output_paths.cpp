#include "harness/review/output_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "harness/report/golden_trace.h"
#include "harness/review/input_files.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::review {
namespace {

namespace fs = std::filesystem;

const ExportKind& kind_of(exports::Format format) {
  return *std::ranges::find(kExportKinds, format, &ExportKind::format);
}

// Those that the request does not name one by one.
std::vector<PlannedOutput> outputs_of_scenarios(const BatchRequest& request,
                                                const InputFiles& inputs) {
  std::vector<PlannedOutput> outputs;
  ExportPaths paths(request);
  for (const ScenarioPath& file : request.files) {
    for (unsigned number = 0; number <= inputs.cases_in(file.path); ++number) {
      for (const ExportTarget& target :
           paths.next(file.name, number == 0 ? std::nullopt : std::optional(number))) {
        if (target.is_in_folder) {
          outputs.push_back({kind_of(target.format).option, target.path});
        }
      }
    }
    if (request.updates_goldens) {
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

void check_files(const BatchRequest& request, std::vector<PlannedOutput> outputs) {
  for (const auto& [option, path] : outputs) {
    if (path.empty()) {
      throw InputError(fmt::format("--{} needs the name of a file", option));
    }
    check_writable(path);
  }
  if (outputs.empty() && !request.updates_goldens && request.exports.empty()) {
    return;
  }
  const InputFiles inputs(request);
  std::ranges::move(outputs_of_scenarios(request, inputs), std::back_inserter(outputs));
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

void check_outputs(const BatchRequest& request, const std::vector<PlannedOutput>& others) {
  const bool has_several =
      request.files.size() > 1 || std::ranges::any_of(request.files, &ScenarioPath::is_from_folder);
  std::vector<PlannedOutput> files;
  for (const auto& [format, path] : request.exports) {
    const char* option = kind_of(format).option;
    if (request.is_series) {
      throw InputError(fmt::format("--{} shows one kernel's run; leave out --each", option));
    }
    if (names_folder(path)) {
      prepare_folder(path);
    } else if (has_several) {
      throw InputError(fmt::format(
          "--{0} writes a file for each scenario; for several, name a folder, as in --{0} out/",
          option));
    } else {
      files.push_back({option, path});
    }
  }
  files.insert(files.end(), others.begin(), others.end());
  check_files(request, files);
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
  for (const auto& [format, path] : request_.exports) {
    if (names_folder(path)) {
      targets.push_back({format, fs::path(path) / (stem + kind_of(format).suffix), true});
    } else if (case_number == request_.case_number) {
      targets.push_back({format, path});
    }
  }
  return targets;
}

}  // namespace pmusim::review
