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

  // From the line that declares a function to its closing brace.
  Lines function_from(int declared) const;
  // False for a function that a macro defines.
  bool spells_out(std::string_view function, int declared) const;
  // The statement, or the head of the `if` or loop, that a line is part of.
  Lines statement_at(int line) const;
  // White space is ignored.
  std::vector<int> lines_holding(std::string_view snippet, const Lines& within) const;

 private:
  std::string_view code(int line) const;
  int start_of_definition(int line) const;  // just past the last closing brace in the margin

  std::vector<std::string> text_;
  std::vector<std::string> code_;  // without comments, directives and the insides of literals
};

}  // namespace pmusim::symbols
