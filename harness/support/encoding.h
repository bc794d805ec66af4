#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Turns the bytes of a user's file into UTF-8 text.
namespace pmusim {

inline constexpr char32_t kNotUtf8 = 0x110000;

struct Character {
  std::string_view bytes;
  char32_t code;
};

// Removes the first character, which must exist. A byte that starts none has the code kNotUtf8.
Character take_character(std::string_view& text);

// The length of the UTF-8 character that the bytes start with, or 0 if they start with none.
std::size_t character_length(std::string_view bytes);

// Without a byte order mark, and in UTF-8 if that mark said UTF-16 or UTF-32. Other bytes stay as
// they are. Throws InputError.
std::string decoded_text(std::string_view bytes, const std::string& file_name);

// The decoded text, with every line ending as "\n". Throws InputError at the first byte that is not
// UTF-8 or is a control character other than a tab.
std::string normalized_text(std::string_view bytes, const std::string& file_name);

}  // namespace pmusim
