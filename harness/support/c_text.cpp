#include "harness/support/c_text.h"

#include "harness/support/strings.h"

namespace pmusim {
namespace {

// Where the literal that opens at `quote` closes.
std::size_t end_of_literal(std::string_view line, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < line.size() && line[at] != line[quote]) {
    at += line[at] == '\\' ? 2 : 1;
  }
  return at;
}

}  // namespace

std::string without_comments(std::string_view line, bool& in_comment, Literals literals) {
  std::string code;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (rest.starts_with(in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++at;
    } else if (!in_comment) {
      if (rest.starts_with("//")) {
        break;
      }
      const std::size_t last = line[at] == '"' || line[at] == '\'' ? end_of_literal(line, at) : at;
      code += rest.substr(0, literals == Literals::kept ? last - at + 1 : 1);
      at = last;
    }
  }
  return std::string(trimmed(code));
}

}  // namespace pmusim
