#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmusim::symbols {

// Counted from 1, and inclusive.
struct Lines {
  int first = 0;
  int last = 0;

  bool contains(int line) const { return first <= line && line <= last; }
};

// As much of a C file's structure as its punctuation shows.
class SourceFile {
 public:
  explicit SourceFile(std::string_view text);

  // Between the closing braces in the margin above and below a line.
  Lines definition_around(int line) const;
  // From the line that declares a function to its closing brace.
  Lines function_from(int declared) const;
  // The statement, or the head of the `if` or loop, that a line is part of.
  Lines statement_at(int line) const;
  // White space is ignored.
  std::vector<int> lines_holding(std::string_view snippet, const Lines& within) const;
  // Those that have the name before a parenthesis.
  std::vector<int> lines_calling(std::string_view name, const Lines& within) const;

  // The name of the macro whose #define a line is part of; else empty.
  std::string_view macro_defined_at(int line) const;
  bool has_word(int line, std::string_view word) const;

  // Both are empty for a line that the file does not have.
  std::string_view text(int line) const;
  std::string_view code(int line) const;  // without comments, directives and literals' insides

 private:
  std::vector<std::string> text_;
  std::vector<std::string> code_;
};

}  // namespace pmusim::symbols
