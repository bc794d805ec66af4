#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

// Cuts C text into tokens, and follows its #if lines as far as a kernel's .config decides them.
namespace pmusim::coverage {

struct Token {
  std::string_view text;
  int line = 0;  // from 1, as the column is
  int column = 0;
  int directive = -1;   // the index of the # of the directive that it is part of
  bool is_off = false;  // under an #if that is known to be false

  bool is_word() const;
  bool is(std::initializer_list<std::string_view> texts) const;
};

constexpr bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || letter == '_' || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9');
}

// The options that are set. If there are none, nothing is known of any.
using KernelConfig = std::set<std::string, std::less<>>;
KernelConfig read_config(std::string_view text);

// The tokens point into the text.
std::vector<Token> tokenize(std::string_view text, const KernelConfig& config);

// "if", "define" and so on, for any token of a directive; else empty.
std::string_view directive_name(const std::vector<Token>& tokens, int token);
// One past the last token of the directive that this one is part of.
int directive_end(const std::vector<Token>& tokens, int token);
bool is_conditional_directive(std::string_view name);

}  // namespace pmusim::coverage
