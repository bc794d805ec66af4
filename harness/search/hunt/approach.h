#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/search/coverage/patch_map.h"

// Finds the code that runs on the way to a changed line. It reads the source's words and not its
// control flow, which is good enough to steer a search.
namespace pmusim::hunt {

struct Approach {
  // Nearest first: the lines before it, its function, the calls of that, their functions, and so
  // on. None is empty.
  std::vector<std::vector<coverage::Block>> stages;
  std::string text;  // the names of its file and function, and the conditions before it
};

// The identifiers and numbers in a piece of C.
std::vector<std::string_view> c_words_in(std::string_view code);

class ApproachFinder {
 public:
  ApproachFinder(const coverage::PatchMap& patch, const coverage::LineMap& lines)
      : patch_(patch), lines_(lines) {}

  Approach find(const coverage::ChangedLine& line);

 private:
  struct Mention {
    const coverage::CodeFile* file;
    const coverage::CodeFunction* function;
    int line;
  };

  const std::vector<Mention>& mentions_of(std::string_view name);
  const Approach& through_callers(const std::string& function);

  const coverage::PatchMap& patch_;
  const coverage::LineMap& lines_;
  std::map<std::string_view, std::vector<Mention>> mentions_;  // of each word, inside functions
  std::map<std::string, Approach> callers_;
};

}  // namespace pmusim::hunt
