#include "harness/report/c_program/c_text.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/support/strings.h"

namespace pmusim::c_program {

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte > '~') {
      literal += fmt::format("\\{:03o}", byte);
      continue;
    }
    // Two question marks can begin a trigraph.
    if (byte == '"' || byte == '\\' || (byte == '?' && literal.ends_with('?'))) {
      literal += '\\';
    }
    literal += static_cast<char>(byte);
  }
  return literal + '"';
}

std::string comment_text(std::string_view text) {
  std::string line = printable(text);
  boost::replace_all(line, "*/", "* /");
  boost::replace_all(line, "/*", "/ *");
  boost::replace_all(line, "?\?/", "?? /");
  // These change the direction of writing, which could make a comment look like code.
  for (const unsigned code :
       {0x202aU, 0x202bU, 0x202cU, 0x202dU, 0x202eU, 0x2066U, 0x2067U, 0x2068U, 0x2069U}) {
    const std::string bytes = {'\xe2', static_cast<char>(0x80 | (code >> 6 & 0x3f)),
                               static_cast<char>(0x80 | (code & 0x3f))};
    boost::replace_all(line, bytes, fmt::format("<U+{:X}>", code));
  }
  return line;
}

std::string c_number(std::uint64_t number) {
  return number >> 32 == 0 ? std::to_string(number) : fmt::format("{:#x}", number);
}

}  // namespace pmusim::c_program
