#include "harness/search/coverage/summary.h"

#include <fmt/core.h>

#include <boost/json.hpp>

#include "harness/search/coverage/coverage.h"
#include "harness/support/error.h"

namespace pmusim::coverage {
namespace json = boost::json;
namespace {

json::object patch_json(const PatchSummary& patch) {
  return {{"lines", patch.lines},
          {"lines_run", patch.lines - patch.not_run.size()},
          {"not_run", json::value_from(patch.not_run)},
          {"lines_without_code", patch.lines_without_code},
          {"files_left_out", json::value_from(patch.files_left_out)}};
}

std::size_t lines_of(const json::value& part) {
  const auto lines = part.at("lines").to_number<std::size_t>();
  if (part.at("not_run").as_array().size() > lines) {
    throw InputError("the coverage has more lines that did not run than it has lines");
  }
  return lines;
}

FileSummary read_file_summary(const json::value& file) {
  return {lines_of(file), json::value_to<std::set<int>>(file.at("not_run")),
          json::value_to<std::set<std::string>>(file.at("functions_not_entered"))};
}

PatchSummary read_patch_summary(const json::value& patch) {
  return {lines_of(patch), json::value_to<std::set<LineNotRun>>(patch.at("not_run")),
          patch.at("lines_without_code").to_number<std::size_t>(),
          json::value_to<std::vector<std::string>>(patch.at("files_left_out"))};
}

}  // namespace

json::object summary_json(const Summary& summary) {
  json::object files;
  for (const auto& [path, file] : summary.files) {
    files[path] =
        json::object{{"lines", file.lines},
                     {"lines_run", file.lines - file.not_run.size()},
                     {"not_run", json::value_from(file.not_run)},
                     {"functions_not_entered", json::value_from(file.functions_not_entered)}};
  }
  json::object object{{"format", kFormat}, {"files", std::move(files)}};
  if (summary.patch) {
    object["patch"] = patch_json(*summary.patch);
  }
  return object;
}

Summary read_summary(const json::object& object) {
  try {
    if (const int format = object.at("format").to_number<int>(); format != kFormat) {
      throw InputError(
          fmt::format("the coverage is in format {}, and this pmusim reads {}", format, kFormat));
    }
    Summary summary;
    for (const auto& [path, file] : object.at("files").as_object()) {
      summary.files[std::string(path)] = read_file_summary(file);
    }
    if (const json::value* patch = object.if_contains("patch")) {
      summary.patch = read_patch_summary(*patch);
    }
    return summary;
  } catch (const InputError&) {
    throw;
  } catch (const std::exception&) {
    throw InputError("the coverage lacks a field, or has one of the wrong type");
  }
}

}  // namespace pmusim::coverage
