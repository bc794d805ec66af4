#pragma once

#include <string>
#include <string_view>

// Names the characters that word processors, web pages and mail programs put in the place of ASCII.
namespace pmusim {

bool is_ascii(std::string_view text);

// With each invisible one as its name: "a<no-break space>b".
std::string with_invisibles_named(std::string_view text);

// Names the first visible one, as in " (“ is a curly quote, not ASCII)". Empty if there is none.
std::string look_alike_remark(std::string_view text);

// Whether the word is one typeset dash or bullet.
bool looks_like_list_dash(std::string_view word);

}  // namespace pmusim
