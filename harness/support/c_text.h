#pragma once

#include <string>
#include <string_view>

namespace pmusim {

enum class Literals { kept, emptied };

// A line of C without its comments, and without white space at either end. `in_comment` carries a
// comment that is still open from one line to the next.
std::string without_comments(std::string_view line, bool& in_comment, Literals literals);

}  // namespace pmusim
