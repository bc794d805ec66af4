#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/kernels/changes/c_file.h"
#include "harness/kernels/sources/snapshot.h"

namespace pmusim::kernels {

// What patches have done to the code of one C file or header, comments and white space aside.
struct CodeChange {
  struct Edit {
    std::string text;  // the line, after a + or a -
    // The branch that it is compiled with. Nothing for a conditional directive, and for a line that
    // went together with the directives around it.
    std::optional<int> branch;
    int line = 0;  // in the patched file, from 1
  };

  CodeChange(std::string changed_path, const Snapshot& base, const Snapshot& patched);

  // Takes those branches off `uncompiled` that these lines of output show to be taken. False if
  // there are none.
  bool mark_compiled(const std::set<int>& lines);

  // "FILE" if no part of it has been compiled, or else "FILE:LINE" of each branch that has not.
  std::vector<std::string> uncompiled_places() const;

  std::string path;
  bool is_new;
  CFile file;  // as patched
  std::vector<Edit> edits;
  std::set<int> uncompiled;  // the branches that have yet to be compiled; at first, 0 among them
};

// The paths whose files differ between two snapshots, or that only one of them has.
std::vector<std::string> differing_paths(const Snapshot& base, const Snapshot& patched);

}  // namespace pmusim::kernels
