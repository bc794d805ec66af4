#include "harness/search/coverage/source/c_tokens.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "harness/support/strings.h"

namespace pmusim::coverage {
namespace {

std::size_t token_length(std::string_view rest) {
  if (is_word_letter(rest[0])) {
    return std::ranges::find_if_not(rest, is_word_letter) - rest.begin();
  }
  if (rest[0] == '"' || rest[0] == '\'') {
    std::size_t at = 1;
    while (at < rest.size() && rest[at] != rest[0] && rest[at] != '\n') {
      at += rest[at] == '\\' && !rest.substr(at).starts_with("\\\n") ? 2 : 1;
    }
    return std::min(rest.size(), at < rest.size() && rest[at] == '\n' ? at : at + 1);
  }
  if (rest.size() < 2) {
    return 1;
  }
  const bool is_doubled =
      rest[0] == rest[1] && std::string_view("+-&|<>#").find(rest[0]) != rest.npos;
  const bool assigns =
      rest[1] == '=' && std::string_view("+-*/%&|^<>=!").find(rest[0]) != rest.npos;
  return is_doubled || assigns || rest.starts_with("->") ? 2 : 1;
}

std::vector<Token> cut_into_tokens(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 6);
  int line = 1;
  int directive = -1;
  std::size_t line_start = 0;
  bool in_comment = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '\n' || rest.starts_with("\\\n")) {
      directive = rest[0] == '\n' && !in_comment ? -1 : directive;
      line_start = at += rest[0] == '\n' ? 1 : 2;
      ++line;
    } else if (rest.starts_with(in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      at += 2;
    } else if (in_comment || (rest[0] >= 0 && rest[0] <= ' ')) {
      ++at;
    } else if (rest.starts_with("//")) {
      at = std::min(text.size(), text.find('\n', at));
    } else {
      if (rest[0] == '#' && directive < 0 && (tokens.empty() || tokens.back().line < line)) {
        directive = static_cast<int>(tokens.size());
      }
      const std::size_t length = token_length(rest);
      tokens.push_back(
          {rest.substr(0, length), line, static_cast<int>(at - line_start) + 1, directive});
      at += length;
    }
  }
  return tokens;
}

// In this order, && is the lesser of two and || the greater.
enum class Holds : std::uint8_t { no, maybe, yes };

Holds opposite(Holds holds) {
  return holds == Holds::maybe ? holds : holds == Holds::no ? Holds::yes : Holds::no;
}

Holds is_defined(const Token& name, const KernelConfig& config) {
  if (name.text.starts_with("CONFIG_") && !config.empty()) {
    return config.contains(name.text) ? Holds::yes : Holds::no;
  }
  if (name.is({"0", "__ASSEMBLY__", "__ASSEMBLER__", "__CHECKER__", "__i386__", "MODULE"})) {
    return Holds::no;
  }
  return name.is({"1", "__KERNEL__", "__x86_64__"}) ? Holds::yes : Holds::maybe;
}

Holds evaluate(std::span<const Token> condition, const KernelConfig& config) {
  for (const std::string_view joint : {"||", "&&"}) {
    int depth = 0;
    for (std::size_t at = 0; at < condition.size(); ++at) {
      depth += condition[at].text == "(" ? 1 : condition[at].text == ")" ? -1 : 0;
      if (depth == 0 && condition[at].text == joint) {
        const Holds left = evaluate(condition.first(at), config);
        const Holds right = evaluate(condition.subspan(at + 1), config);
        return joint == "||" ? std::max(left, right) : std::min(left, right);
      }
    }
  }
  if (condition.size() <= 1) {
    return condition.empty() ? Holds::maybe : is_defined(condition[0], config);
  }
  if (condition[0].text == "!") {
    return opposite(evaluate(condition.subspan(1), config));
  }
  if (condition[0].is({"defined", "IS_ENABLED", "IS_BUILTIN", "IS_REACHABLE"})) {
    return evaluate(condition.subspan(1), config);
  }
  return condition.front().text == "(" && condition.back().text == ")"
             ? evaluate(condition.subspan(1, condition.size() - 2), config)
             : Holds::maybe;
}

void follow_conditionals(std::vector<Token>& tokens, const KernelConfig& config) {
  struct Open {
    bool is_within_off;
    bool was_taken = false;
  };
  std::vector<Open> open;
  bool is_off = false;
  for (int at = 0; at < std::ssize(tokens);) {
    const std::string_view name = directive_name(tokens, at);
    if (name.starts_with("if")) {
      open.push_back({is_off});
    }
    if (!is_conditional_directive(name) || open.empty()) {
      tokens[at++].is_off = is_off;
      continue;
    }
    const int end = directive_end(tokens, at);
    Holds holds =
        name == "else" ? Holds::yes : evaluate({&tokens[at] + 2, &tokens[end - 1] + 1}, config);
    holds = name.ends_with("ndef") ? opposite(holds) : holds;
    for (; at < end; ++at) {
      tokens[at].is_off = open.back().is_within_off;
    }
    is_off = open.back().is_within_off;
    if (name == "endif") {
      open.pop_back();
    } else {
      is_off = is_off || open.back().was_taken || holds == Holds::no;
      open.back().was_taken = open.back().was_taken || holds == Holds::yes;
    }
  }
}

}  // namespace

bool Token::is_word() const {
  return !text.empty() && is_word_letter(text[0]) && text[0] > '9';
}

bool Token::is(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

KernelConfig read_config(std::string_view text) {
  KernelConfig config;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("CONFIG_")) {
      config.emplace(line.substr(0, line.find('=')));
    }
  }
  return config;
}

std::vector<Token> tokenize(std::string_view text, const KernelConfig& config) {
  std::vector<Token> tokens = cut_into_tokens(text);
  follow_conditionals(tokens, config);
  return tokens;
}

std::string_view directive_name(const std::vector<Token>& tokens, int token) {
  const int start = tokens[token].directive;
  return start >= 0 && start + 1 < std::ssize(tokens) && tokens[start + 1].directive == start
             ? tokens[start + 1].text
             : "";
}

int directive_end(const std::vector<Token>& tokens, int token) {
  int end = token;
  while (end < std::ssize(tokens) && tokens[end].directive == tokens[token].directive) {
    ++end;
  }
  return end;
}

bool is_conditional_directive(std::string_view name) {
  return name.starts_with("if") || name.starts_with("el") || name == "endif";
}

}  // namespace pmusim::coverage
