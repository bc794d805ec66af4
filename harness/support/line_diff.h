#pragma once

#include <string>
#include <vector>

namespace pmusim {

// Old lines that give way to new ones. Lines count from 0, and either range may be empty.
struct LineChange {
  int old_first = 0;
  int old_count = 0;
  int new_first = 0;
  int new_count = 0;
};

std::vector<LineChange> diff_lines(const std::vector<std::string>& before,
                                   const std::vector<std::string>& after);

// The hunks of a unified diff, without its two lines of names. Empty if the texts are equal.
std::string unified_diff(std::string_view before, std::string_view after);

// The text's lines, each without any white space.
std::vector<std::string> lines_without_spaces(std::string_view text);

}  // namespace pmusim
