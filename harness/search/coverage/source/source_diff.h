#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/search/coverage/source/c_source.h"
#include "harness/support/line_diff.h"

// How two versions of a file differ: in their lines, and in their tokens.
namespace pmusim::coverage {

struct HunkLine {
  int old_line = 0;  // 0 if it is added
  int new_line = 0;  // 0 if it is deleted
  std::string text;
};
using Hunk = std::vector<HunkLine>;

struct SourceDiff {
  // Lines whose text differs, or which a comment has come to hide or has ceased to.
  std::vector<LineChange> lines;
  // By line, the tokens that the other side lacks. Comments, white space and line breaks have none.
  std::map<int, std::vector<int>> added;
  std::map<int, std::vector<int>> deleted;
  std::map<int, int> reworded;  // an old line of `deleted`, and the new one that it has become
};

SourceDiff diff_sources(const CSource& before, const CSource& after);

// With three lines of context.
std::vector<Hunk> hunks_of(std::string_view before, std::string_view after,
                           const std::vector<LineChange>& changes);
// Those of a unified diff.
std::vector<Hunk> read_hunks(std::string_view text);

}  // namespace pmusim::coverage
