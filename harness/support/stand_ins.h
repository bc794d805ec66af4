#pragma once

#include <string>
#include <string_view>

// The characters that word processors, web pages and mail programs put in the place of ASCII.
namespace pmusim {

bool is_ascii(std::string_view text);

// With each invisible one as its name: "a<no-break space>b".
std::string with_invisibles_named(std::string text);

// Names a visible one, as in " (“ is a curly quote, not ASCII)". Empty if the text has none.
std::string stand_in_remark(std::string_view text);

}  // namespace pmusim
