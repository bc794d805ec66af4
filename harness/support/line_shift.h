#pragma once

#include <optional>
#include <string_view>

namespace pmusim {

// Where a line of one version of a file is in another; both count from 1. It follows a line that
// has moved, and one that was edited in its place. Nothing if the line is gone.
std::optional<int> shifted_line(std::string_view before, std::string_view after, int line);

}  // namespace pmusim
