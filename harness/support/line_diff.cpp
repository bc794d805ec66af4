#include "harness/support/line_diff.h"

#include <cctype>
#include <dtl/dtl.hpp>
#include <sstream>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

std::vector<std::string> own_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(take_line(text));
  }
  return lines;
}

}  // namespace

std::vector<LineChange> diff_lines(const std::vector<std::string>& before,
                                   const std::vector<std::string>& after) {
  dtl::Diff<std::string> diff(before, after);
  diff.compose();
  std::vector<LineChange> changes;
  int old_line = 0;
  int new_line = 0;
  bool is_in_change = false;
  for (const auto& [line, edit] : diff.getSes().getSequence()) {
    if (edit.type != dtl::SES_COMMON && !is_in_change) {
      changes.push_back({.old_first = old_line, .new_first = new_line});
    }
    is_in_change = edit.type != dtl::SES_COMMON;
    old_line += edit.type == dtl::SES_ADD ? 0 : 1;
    new_line += edit.type == dtl::SES_DELETE ? 0 : 1;
    if (is_in_change) {
      changes.back().old_count = old_line - changes.back().old_first;
      changes.back().new_count = new_line - changes.back().new_first;
    }
  }
  return changes;
}

std::string unified_diff(std::string_view before, std::string_view after) {
  dtl::Diff<std::string> diff(own_lines(before), own_lines(after));
  diff.compose();
  diff.composeUnifiedHunks();
  std::ostringstream text;
  diff.printUnifiedFormat(text);
  return text.str();
}

std::vector<std::string> lines_without_spaces(std::string_view text) {
  std::vector<std::string> lines = own_lines(text);
  for (std::string& line : lines) {
    std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
  }
  return lines;
}

}  // namespace pmusim
