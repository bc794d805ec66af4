#pragma once

#include <string>
#include <string_view>

namespace pmusim::exports {

// Any bytes as text for HTML or XML, inside an element or a quoted attribute. What is not
// printable shows as printable() writes it.
std::string markup_text(std::string_view text);

// The same, but line ends and tabs stay what they are.
std::string markup_lines(std::string_view text);

}  // namespace pmusim::exports
