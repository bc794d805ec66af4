#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Any text or number, as C reads it back.
namespace pmusim::c_program {

// A literal, with its quotes, of exactly these bytes.
std::string c_string(std::string_view text);

// One line that can stand inside a block comment, and neither ends it nor draws a warning.
std::string comment_text(std::string_view text);

std::string c_number(std::uint64_t number);

}  // namespace pmusim::c_program
