#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pmusim::kernels {

// For each macro that conditions name, whether it should be defined.
using MacroStates = std::map<std::string, bool>;

// A C file or header, cut into branches: the stretches between #if, #elif, #else and #endif.
// Branch 0 is what lies outside all of them. Lines count from 0.
class CFile {
 public:
  explicit CFile(std::string_view text);

  // Each line without comments, and with one space for each run of white space.
  const std::vector<std::string>& code() const { return code_; }

  // A conditional directive itself belongs to the branch around it.
  int branch_of(int line) const { return branches_of_lines_[line]; }
  // The branch that a line put in before this one would be in.
  int branch_before(int line) const { return line == 0 ? 0 : branches_after_lines_[line - 1]; }
  bool is_conditional(int line) const { return conditionals_.contains(line); }

  // Whether the preprocessor's output can show that the branch was taken. One with nothing but an
  // #error is not meant to be.
  bool has_output(int branch) const { return branches_[branch].has_output; }

  // A guess at what takes the preprocessor into the branch. It is right for the usual conditions.
  const MacroStates& macros_to_reach(int branch) const { return branches_[branch].macros; }

 private:
  struct Branch {
    int parent = 0;
    MacroStates macros;
    MacroStates macros_for_next;  // for an #elif or #else after it
    bool has_output = false;
  };

  int open_branch(int parent, MacroStates macros, std::string_view directive,
                  std::string_view condition);

  std::vector<std::string> code_;
  std::vector<int> branches_of_lines_;
  std::vector<int> branches_after_lines_;
  std::set<int> conditionals_;
  std::vector<Branch> branches_{Branch{.has_output = true}};
};

// The lines of each file that `gcc -E -fdirectives-only` has let through, by the name that it gives
// the file.
std::map<std::string, std::set<int>> lines_in_output(std::string_view preprocessed);

}  // namespace pmusim::kernels
