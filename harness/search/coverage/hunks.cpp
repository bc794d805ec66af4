#include "harness/search/coverage/hunks.h"

#include "harness/drivers/symbols/source_file.h"
#include "harness/support/files.h"
#include "harness/support/line_diff.h"

namespace pmusim::coverage {
namespace fs = std::filesystem;
namespace {

std::vector<Hunk> hunks_between(const std::string& before, const std::string& after) {
  std::vector<Hunk> hunks;
  const symbols::SourceFile original(before);
  for (const LineChange& change :
       diff_lines(lines_without_spaces(before), lines_without_spaces(after))) {
    Hunk& hunk = hunks.emplace_back(Hunk{change.new_first + 1, change.new_count, false});
    for (int line = 1; line <= change.old_count; ++line) {
      hunk.replaces_code = hunk.replaces_code || !original.code(change.old_first + line).empty();
    }
  }
  return hunks;
}

}  // namespace

std::map<std::string, std::vector<Hunk>> find_hunks(const fs::path& unpatched,
                                                    const fs::path& patched) {
  std::map<std::string, std::vector<Hunk>> hunks;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(patched)) {
    if (!entry.is_regular_file()) {
      continue;
    }
    const fs::path name = entry.path().lexically_relative(patched);
    const std::string before = fs::exists(unpatched / name) ? read_file(unpatched / name) : "";
    const std::string after = read_file(entry.path());
    if (before == after) {
      continue;
    }
    if (std::vector<Hunk> found = hunks_between(before, after); !found.empty()) {
      hunks[name] = std::move(found);
    }
  }
  return hunks;
}

}  // namespace pmusim::coverage
