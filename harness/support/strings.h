#pragma once

#include <string>
#include <string_view>
#include <vector>

// Small helpers for splitting text and showing it in messages.
namespace pmusim {

inline constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

// These two change ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

// Without white space at either end.
std::string_view trimmed(std::string_view text);

// Removes the first line from the text, and returns it without its newline.
std::string_view take_line(std::string_view& text);

// Keeps empty pieces, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

// With control characters, and bytes that are not UTF-8, as \n, \t or \xNN.
std::string printable(std::string_view text);

// A user's word for a message: printable, with invisible characters named, in single quotes, and
// cut short if very long.
std::string in_quotes(std::string_view word);

// The patterns are a shell's, in lower case, with spaces between them. The name's case is ignored.
bool matches_any(std::string_view patterns, std::string_view name);

}  // namespace pmusim
