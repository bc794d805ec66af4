#include "harness/drivers/symbols/source_file.h"

#include <algorithm>
#include <cctype>

#include "harness/support/c_text.h"
#include "harness/support/strings.h"

namespace pmusim::symbols {
namespace {

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return result;
}

int excess_of(std::string_view code, char open, char close) {
  return static_cast<int>(std::count(code.begin(), code.end(), open) -
                          std::count(code.begin(), code.end(), close));
}

bool is_word_letter(char letter) {
  return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

bool ends_with_word(std::string_view code, std::string_view word) {
  if (!code.ends_with(word)) {
    return false;
  }
  code.remove_suffix(word.size());
  return code.empty() || !is_word_letter(code.back());
}

bool calls(std::string_view code, std::string_view name) {
  const std::vector<std::string_view> pieces = split(code, '(');
  return std::any_of(pieces.begin(), pieces.end() - 1,
                     [&](std::string_view piece) { return ends_with_word(trimmed(piece), name); });
}

bool starts_with_operator(std::string_view code) {
  return !code.starts_with("++") && !code.starts_with("--") &&
         (code.find_first_of("?:|&+-.<>=^/%,") == 0 || code.starts_with("* "));
}

// Whether the line `next` carries on the statement that `so_far` starts.
bool carries_on(std::string_view so_far, std::string_view next) {
  if (excess_of(so_far, '(', ')') > 0) {
    return true;
  }
  switch (so_far.back()) {
    case ';':
    case '}':
      return false;
    case '{':  // a block, or an initialiser
      return without_spaces(so_far).ends_with("={");
    case ':':  // a label, or a conditional
      return so_far.find('?') != std::string_view::npos;
    case ')':  // the head of an `if` or a loop, or an operand
      return starts_with_operator(next);
    default:
      return !ends_with_word(so_far, "else") && !ends_with_word(so_far, "do");
  }
}

}  // namespace

SourceFile::SourceFile(std::string_view text) {
  bool in_comment = false;
  bool in_directive = false;
  for (const std::string_view line : split(text, '\n')) {
    std::string code = without_comments(line, in_comment, Literals::emptied);
    in_directive = in_directive || code.starts_with('#');
    code_.push_back(in_directive ? std::string() : std::move(code));
    text_.emplace_back(line);
    in_directive = in_directive && line.ends_with('\\');
  }
}

std::string_view SourceFile::code(int line) const {
  return line >= 1 && line <= std::ssize(code_) ? code_[line - 1] : std::string_view();
}

std::string_view SourceFile::text(int line) const {
  return line >= 1 && line <= std::ssize(text_) ? text_[line - 1] : std::string_view();
}

std::string_view SourceFile::macro_defined_at(int line) const {
  while (text(line - 1).ends_with('\\')) {
    --line;
  }
  std::string_view rest = trimmed(text(line));
  for (const std::string_view word : {"#", "define"}) {
    if (!rest.starts_with(word)) {
      return {};
    }
    rest = trimmed(rest.substr(word.size()));
  }
  return {rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_word_letter)};
}

bool SourceFile::has_word(int line, std::string_view word) const {
  const std::string_view all = code(line);
  for (std::size_t at = all.find(word); at != std::string_view::npos; at = all.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if (ends_with_word(all.substr(0, end), word) &&
        (end == all.size() || !is_word_letter(all[end]))) {
      return true;
    }
  }
  return false;
}

Lines SourceFile::definition_around(int line) const {
  const int count = static_cast<int>(text_.size());
  Lines lines{std::clamp(line, 1, count), std::clamp(line, 1, count)};
  while (lines.first > 1 && !text_[lines.first - 2].starts_with('}')) {
    --lines.first;
  }
  while (lines.last < count && !text_[lines.last - 1].starts_with('}')) {
    ++lines.last;
  }
  return lines;
}

Lines SourceFile::function_from(int declared) const {
  int depth = 0;
  int line = declared;
  for (; line < std::ssize(code_); ++line) {
    depth += excess_of(code(line), '{', '}');
    // The branches of an #if can leave braces unbalanced, so one in the margin closes as well.
    if ((depth <= 0 && (code(line).ends_with('}') || code(line).ends_with(';'))) ||
        (depth > 0 && code(line) == "}" && text_[line - 1].starts_with('}'))) {
      break;
    }
  }
  return {declared, line};
}

Lines SourceFile::statement_at(int line) const {
  Lines statement;
  std::string so_far;
  for (int next = definition_around(line).first; next <= std::ssize(code_); ++next) {
    if (code(next).empty()) {
      continue;
    }
    if (so_far.empty() || !carries_on(so_far, code(next))) {
      if (next > line) {
        break;
      }
      statement.first = next;
      so_far.clear();
    }
    statement.last = next;
    so_far.append(" ").append(code(next));
  }
  return statement.contains(line) ? statement : Lines{line, line};
}

std::vector<int> SourceFile::lines_holding(std::string_view snippet, const Lines& within) const {
  const std::string wanted = without_spaces(snippet);
  std::vector<int> lines;
  for (int line = within.first; line <= within.last; ++line) {
    if (!code(line).empty() && without_spaces(text_[line - 1]).find(wanted) != std::string::npos) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::vector<int> SourceFile::lines_calling(std::string_view name, const Lines& within) const {
  std::vector<int> lines;
  for (int line = within.first; line <= within.last; ++line) {
    if (calls(code(line), name)) {
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace pmusim::symbols
