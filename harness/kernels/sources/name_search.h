#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/sources/snapshot.h"

namespace pmusim::kernels {

// Finds a global name in the text of a tree's C and assembly files, which it reads once.
class NameSearch {
 public:
  NameSearch(const Snapshot& tree, const Snapshot::Filter& searched);

  std::vector<std::string> files_that_mention(std::string_view name) const;

  // It goes by the kernel's style, in which a definition starts in the first column. Only the
  // compiler can tell for sure.
  std::vector<std::string> files_that_may_define(std::string_view name) const;

 private:
  std::map<std::string, std::string> texts_;
};

// Where the text has the name as a whole word.
std::vector<std::size_t> places_of_name(std::string_view text, std::string_view name);

}  // namespace pmusim::kernels
