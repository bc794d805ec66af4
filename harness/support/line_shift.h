#pragma once

#include <optional>
#include <string_view>

#include "harness/support/line_diff.h"

namespace pmusim {

// Where the lines of one version of a file are in another.
class LineShift {
 public:
  LineShift(std::string_view before, std::string_view after);

  // Lines count from 1. It follows a line that has moved, and one that was edited in its place.
  // Nothing if the line is gone.
  std::optional<int> of(int line) const;

 private:
  std::vector<std::string> old_lines_;
  std::vector<std::string> new_lines_;
  std::vector<LineChange> changes_;
};

}  // namespace pmusim
