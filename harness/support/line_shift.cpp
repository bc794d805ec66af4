#include "harness/support/line_shift.h"

#include <algorithm>

namespace pmusim {
namespace {

using TextLines = std::vector<std::string>;

// How much two lines have in common at their starts and ends, from 0 to 1.
double likeness(const std::string& one, const std::string& other) {
  const auto start = std::ranges::mismatch(one, other).in1 - one.begin();
  const auto end =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
  return std::min(1.0, static_cast<double>(start + end) /
                           static_cast<double>(std::max(one.size(), other.size())));
}

std::optional<int> only_added_copy(const std::string& text, const TextLines& after,
                                   const std::vector<LineChange>& changes) {
  std::vector<int> copies;
  for (const LineChange& change : changes) {
    for (int line = change.new_first; line < change.new_first + change.new_count; ++line) {
      if (after[line] == text) {
        copies.push_back(line);
      }
    }
  }
  return copies.size() == 1 ? std::optional(copies.front()) : std::nullopt;
}

std::optional<int> edited_copy(const std::string& text, int offset, const TextLines& after,
                               const LineChange& change) {
  if (change.old_count == change.new_count) {
    return after[change.new_first + offset].empty() ? std::nullopt
                                                    : std::optional(change.new_first + offset);
  }
  // What takes the place of the first line that went is at least the same place in the code.
  const auto first = std::find_if(after.begin() + change.new_first,
                                  after.begin() + change.new_first + change.new_count,
                                  [](const std::string& line) {
                                    return !line.empty() && !line.starts_with("/*") &&
                                           !line.starts_with('*') && !line.starts_with("//");
                                  });
  const int place = static_cast<int>(first - after.begin());
  std::optional<int> best;
  if (offset == 0 && place < change.new_first + change.new_count) {
    best = place;
  }
  double best_likeness = 0.5;
  for (int line = change.new_first; line < change.new_first + change.new_count; ++line) {
    if (const double own = likeness(text, after[line]); own > best_likeness) {
      best = line;
      best_likeness = own;
    }
  }
  return best;
}

}  // namespace

LineShift::LineShift(std::string_view before, std::string_view after)
    : old_lines_(lines_without_spaces(before)),
      new_lines_(lines_without_spaces(after)),
      changes_(diff_lines(old_lines_, new_lines_)) {}

std::optional<int> LineShift::of(int line) const {
  const int index = line - 1;
  int shift = 0;
  for (const LineChange& change : changes_) {
    if (index < change.old_first) {
      break;
    }
    if (index < change.old_first + change.old_count) {
      std::optional<int> found = only_added_copy(old_lines_[index], new_lines_, changes_);
      found = found ? found
                    : edited_copy(old_lines_[index], index - change.old_first, new_lines_, change);
      return found ? std::optional(*found + 1) : std::nullopt;
    }
    shift += change.new_count - change.old_count;
  }
  return line + shift;
}

}  // namespace pmusim
