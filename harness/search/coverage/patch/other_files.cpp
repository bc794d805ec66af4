#include "harness/search/coverage/patch/other_files.h"

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/c_text.h"
#include "harness/support/files.h"

namespace pmusim::coverage {
namespace {

bool is_rule_file(std::string_view path) {
  const std::string_view name = kernels::base_name(path);
  return name.starts_with("Makefile") || name.starts_with("Kbuild") || name.starts_with("Kconfig");
}

std::size_t indentation_of(std::string_view line) {
  std::size_t columns = 0;
  for (const char blank : line.substr(0, line.find_first_not_of(" \t"))) {
    columns = blank == '\t' ? columns / 8 * 8 + 8 : columns + 1;
  }
  return columns;
}

}  // namespace

LineCode code_outside_driver(const std::string& path, bool is_library) {
  using Code = ChangedLine::Code;
  if (is_library) {
    return {Code::not_modelled, "library code, whose lines pmusim does not watch"};
  }
  if (kernels::lies_under(path, "arch") && !kernels::lies_under(path, "arch/x86") &&
      path != "arch/Kconfig") {
    return {Code::not_compiled, "for another architecture"};
  }
  if (path.ends_with(".S")) {
    return {Code::not_compiled, "assembly, which is not in the image"};
  }
  if (is_rule_file(path)) {
    return {Code::not_compiled, "a build rule that changes no code in the image"};
  }
  if (kernels::is_in_perf_folder(path) || kernels::lies_under(path, "drivers/perf")) {
    return {Code::not_modelled, "the driver of a PMU that pmusim does not model"};
  }
  return {Code::not_compiled, "its file is not in the image"};
}

std::set<int> rule_lines(const std::string& path, std::string_view text) {
  std::set<int> lines;
  const bool is_kconfig = kernels::base_name(path).starts_with("Kconfig");
  bool is_in_help = false;
  std::size_t help_indentation = 0;  // 0 until its first line
  int number = 0;
  for (const std::string_view line : kernels::lines_of(text)) {
    ++number;
    const std::string_view words = trimmed(line);
    if (words.empty()) {
      continue;
    }
    help_indentation = help_indentation == 0 ? indentation_of(line) : help_indentation;
    is_in_help = is_in_help && help_indentation > 0 && indentation_of(line) >= help_indentation;
    if (!is_in_help && is_kconfig && words == "help") {
      is_in_help = true;
      help_indentation = 0;
    } else if (!is_in_help && !words.starts_with('#')) {
      lines.insert(number);
    }
  }
  return lines;
}

bool looks_like_code(const std::string& path, std::string_view line) {
  line = trimmed(line);
  if (is_rule_file(path)) {
    return !line.empty() && !line.starts_with('#');
  }
  bool in_comment =
      line == "*" || line.starts_with("* ") || line.starts_with("*\t") || line.starts_with("*/");
  return !without_comments(line, in_comment, Literals::kept).empty();
}

bool may_be_used_outside(const std::string& file, std::string_view name,
                         const std::filesystem::path& tree, const std::filesystem::path& sources) {
  if (!kernels::is_in_perf_folder(file) || file.ends_with(".c") || tree.empty()) {
    return true;
  }
  const char* folder = file.starts_with("kernel") ? "kernel/events" : "arch/x86/events";
  std::error_code missing;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(tree / folder, missing)) {
    const std::string path = entry.path().lexically_relative(tree);
    if (kernels::is_c_or_header(path) && !std::filesystem::exists(sources / path)) {
      const std::string text = read_file(entry.path());
      if (kernels::contains(text, name) && !CSource(path, text, {}).mentions(name).empty()) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace pmusim::coverage
