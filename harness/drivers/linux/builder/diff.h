#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmusim::linux_builder {

// What a diff does to one file. Paths have lost their first component, as with `patch -p1`.
struct FileChange {
  std::string old_path;  // empty if the file is created
  std::string new_path;  // empty if it is deleted
  bool is_copy = false;  // else two different paths mean a rename
  bool is_binary = false;
  std::optional<bool> is_executable;
  std::string hunks;
  int line = 0;  // where it starts in the diff

  const std::string& path() const { return new_path.empty() ? old_path : new_path; }
};

// Reads a unified diff, a mail or an mbox, passing over prose. Throws InputError if it is
// malformed, or names a path that leads out of the tree.
std::vector<FileChange> parse_diff(std::string_view text, const std::string& name);

}  // namespace pmusim::linux_builder
