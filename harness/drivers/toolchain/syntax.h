#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/strings.h"

// The GNU assembler's syntax, as far as the filter needs it.
namespace pmusim::toolchain {

// Each of these removes its result from the front of `text`.
std::string_view take_word(std::string_view& text);
std::string_view take_label(std::string_view& text);  // without the colon; empty if there is none

// Splits at the commas outside parentheses and quotes.
std::vector<std::string_view> split_operands(std::string_view text);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// Cuts lines into statements and drops their comments, which can span lines.
class StatementSplitter {
 public:
  // The result is valid until the next call.
  const std::vector<std::string_view>& split(std::string_view line);

 private:
  bool in_comment_ = false;
  std::string text_;
  std::vector<std::string_view> statements_;
};

}  // namespace pmusim::toolchain
