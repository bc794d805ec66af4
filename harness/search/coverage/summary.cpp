#include "harness/search/coverage/summary.h"

#include <fmt/core.h>

#include <boost/json/value.hpp>

#include "harness/search/coverage/coverage.h"
#include "harness/support/error.h"

namespace pmusim::coverage {
namespace json = boost::json;
namespace {

template <typename Values>
json::array array_of(const Values& values) {
  return json::array(values.begin(), values.end());
}

json::object patch_json(const PatchSummary& patch) {
  json::array not_run;
  for (const LineNotRun& line : patch.not_run) {
    not_run.push_back(json::object{{"file", line.file},
                                   {"line", line.line},
                                   {"deletion", line.is_deletion},
                                   {"function", line.function},
                                   {"text", line.text}});
  }
  return {{"lines", patch.lines},
          {"lines_run", patch.lines - patch.not_run.size()},
          {"not_run", std::move(not_run)},
          {"lines_without_code", patch.lines_without_code},
          {"files_left_out", array_of(patch.files_left_out)}};
}

std::size_t lines_of(const json::value& part) {
  const auto lines = part.at("lines").to_number<std::size_t>();
  if (part.at("not_run").as_array().size() > lines) {
    throw InputError("the coverage has more lines that did not run than it has lines");
  }
  return lines;
}

FileSummary read_file_summary(const json::value& file) {
  FileSummary summary{lines_of(file)};
  for (const json::value& line : file.at("not_run").as_array()) {
    summary.not_run.insert(line.to_number<int>());
  }
  for (const json::value& name : file.at("functions_not_entered").as_array()) {
    summary.functions_not_entered.emplace(name.as_string());
  }
  return summary;
}

PatchSummary read_patch_summary(const json::value& patch) {
  PatchSummary summary{
      .lines = lines_of(patch),
      .lines_without_code = patch.at("lines_without_code").to_number<std::size_t>()};
  for (const json::value& line : patch.at("not_run").as_array()) {
    summary.not_run.insert({std::string(line.at("file").as_string()),
                            line.at("line").to_number<int>(), line.at("deletion").as_bool(),
                            std::string(line.at("function").as_string()),
                            std::string(line.at("text").as_string())});
  }
  for (const json::value& path : patch.at("files_left_out").as_array()) {
    summary.files_left_out.emplace_back(path.as_string());
  }
  return summary;
}

}  // namespace

json::object summary_json(const Summary& summary) {
  json::object files;
  for (const auto& [path, file] : summary.files) {
    files[path] = json::object{{"lines", file.lines},
                               {"lines_run", file.lines - file.not_run.size()},
                               {"not_run", array_of(file.not_run)},
                               {"functions_not_entered", array_of(file.functions_not_entered)}};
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
