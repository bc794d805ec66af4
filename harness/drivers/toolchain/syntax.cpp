#include "harness/drivers/toolchain/syntax.h"

#include <cctype>

namespace pmusim::toolchain {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}

bool is_in_symbol(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '.' || c == '$' || byte >= 0x80;
}

// The length of the string or character constant that `text` starts with; else 1.
std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"') {
      end += text[end] == '\\' ? 2 : 1;
    }
    ++end;
  } else if (text[0] == '\'') {
    end = text.starts_with("'\\") ? 3 : 2;
    end += end < text.size() && text[end] == '\'' ? 1 : 0;
  }
  return std::min(end, text.size());
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), is_blank));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::string_view take_label(std::string_view& text) {
  text = trimmed(text);
  const std::string_view name(text.begin(),
                              std::find_if_not(text.begin(), text.end(), is_in_symbol));
  const std::string_view rest = trimmed(text.substr(name.size()));
  if (name.empty() || !rest.starts_with(':')) {
    return {};
  }
  text = trimmed(rest.substr(1));
  return name;
}

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> operands;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); at += token_length(text.substr(at))) {
    if (text[at] == '(') {
      ++depth;
    } else if (text[at] == ')') {
      --depth;
    } else if (text[at] == ',' && depth == 0) {
      operands.push_back(trimmed(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (!text.empty()) {
    operands.push_back(trimmed(text.substr(start)));
  }
  return operands;
}

const std::vector<std::string_view>& StatementSplitter::split(std::string_view line) {
  text_.clear();
  while (!line.empty() && (in_comment_ || line[0] != '#')) {
    std::size_t length = 1;
    if (line.starts_with(in_comment_ ? "*/" : "/*")) {
      in_comment_ = !in_comment_;
      length = 2;
    } else if (in_comment_) {
      text_ += ' ';
    } else if (line[0] == ';') {
      text_ += '\n';
    } else {
      length = token_length(line);
      text_ += line.substr(0, length);
    }
    line.remove_prefix(length);
  }
  statements_.clear();
  for (std::string_view rest = text_; !rest.empty();) {
    statements_.push_back(take_line(rest));
  }
  return statements_;
}

}  // namespace pmusim::toolchain
