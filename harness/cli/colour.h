#pragma once

#include <string>
#include <string_view>

namespace pmusim::cli {

// Standard output is a terminal, and neither NO_COLOR nor TERM speaks against it.
bool wants_colour();

// With escape sequences around verdicts, a table's marked row and the changes in a diff. No line of
// JSON, YAML or KTAP looks like one of those.
std::string coloured(std::string_view text);

}  // namespace pmusim::cli
