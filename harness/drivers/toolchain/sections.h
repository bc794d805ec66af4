#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Follows the section directives of assembly text, to tell which code gets instrumented.
namespace pmusim::toolchain {

// Code that is not instrumented: it never runs, the real kernel patches it away, or its size is
// fixed.
bool is_left_alone(std::string_view section_name);

struct Section {
  bool is_instrumented = false;
  bool is_debug = false;
};

// Knows which section the assembler is in.
class SectionTracker {
 public:
  SectionTracker();

  static bool changes_section(std::string_view directive);
  void follow(std::string_view directive, std::string_view arguments);

  // The same section is always the same object.
  const Section& current() const { return *stack_.back().current; }

 private:
  struct Position {
    const Section* current;
    const Section* previous;
  };

  const Section* find_or_add(std::string_view arguments);

  std::map<std::string, Section, std::less<>> sections_;
  std::vector<Position> stack_;
};

}  // namespace pmusim::toolchain
