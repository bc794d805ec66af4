#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/report/replay/replay.h"
#include "harness/review/batch_request.h"

// Where a command's files go, and whether they may.
namespace pmusim::review {

struct ExportKind {
  const char* option;
  exports::Format format;
  const char* suffix;
};

inline constexpr ExportKind kExportKinds[] = {{"html", exports::Format::html, ".html"},
                                              {"vcd", exports::Format::vcd, ".vcd"},
                                              {"perfetto", exports::Format::perfetto, ".json"},
                                              {"perf-data", exports::Format::perf_data, ".data"}};

struct PlannedOutput {
  std::string option;  // that asks for it, without the dashes
  std::filesystem::path path;
};

// Throws InputError if one of the request's outputs, or of the `others`, could not be written, or
// would overwrite an input or another output. Makes the folders of the exports.
void check_outputs(const BatchRequest& request, const std::vector<PlannedOutput>& others);

// Whether an option's value is a folder: it is one, or ends in a slash.
bool names_folder(const std::string& path);
// Makes it if need be. Throws InputError if no file could be written there.
void prepare_folder(const std::filesystem::path& folder);

// Where the exports of each run go: into the file that the request names, or below its folder.
class ExportPaths {
 public:
  explicit ExportPaths(const BatchRequest& request) : request_(request) {}

  // `name` is the scenario's path below its folder. In `test`, only a folder gets its cases.
  std::vector<ExportTarget> next(const std::filesystem::path& name,
                                 std::optional<unsigned> case_number);

 private:
  const BatchRequest& request_;
  std::set<std::string> stems_;
};

}  // namespace pmusim::review
