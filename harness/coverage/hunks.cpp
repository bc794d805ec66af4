#include "harness/coverage/hunks.h"

#include <sstream>

#include "harness/drivers/symbols/source_file.h"
#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/process.h"

namespace pmusim::coverage {
namespace fs = std::filesystem;
namespace {

std::vector<Hunk> hunks_between(const fs::path& before, const fs::path& after) {
  const std::string format = "%dF %dN %df %dn ";  // the first line and the count, new and old
  const CommandResult result =
      run_command({.arguments = {"diff", "--text", "--new-file", "--ignore-all-space",
                                 "--unchanged-group-format=", "--old-group-format=" + format,
                                 "--new-group-format=" + format, "--changed-group-format=" + format,
                                 "--", before, after}});
  if (result.status > 1) {
    throw BuildError("cannot compare the patched sources with the kernel's: " + result.errors);
  }
  std::vector<Hunk> hunks;
  std::istringstream numbers(result.output);
  const symbols::SourceFile original(fs::exists(before) ? read_file(before) : "");
  for (Hunk hunk{}, old{}; numbers >> hunk.first >> hunk.count >> old.first >> old.count;) {
    hunk.replaces_code = false;
    for (int line = old.first; line < old.first + old.count; ++line) {
      hunk.replaces_code = hunk.replaces_code || !original.code(line).empty();
    }
    hunks.push_back(hunk);
  }
  return hunks;
}

}  // namespace

std::map<std::string, std::vector<Hunk>> find_hunks(const fs::path& unpatched,
                                                    const fs::path& patched) {
  std::map<std::string, std::vector<Hunk>> hunks;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(patched)) {
    const fs::path name = entry.path().lexically_relative(patched);
    const fs::path original = unpatched / name;
    if (!entry.is_regular_file() ||
        (fs::exists(original) && read_file(original) == read_file(entry.path()))) {
      continue;
    }
    if (std::vector<Hunk> found = hunks_between(original, entry.path()); !found.empty()) {
      hunks[name] = std::move(found);
    }
  }
  return hunks;
}

}  // namespace pmusim::coverage
