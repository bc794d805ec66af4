#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/patches/excerpt.h"

namespace pmusim::kernels {

// What a diff does to one file. Paths start from the top of the kernel tree.
struct FileChange {
  std::string old_path;  // empty if the file is created
  std::string new_path;  // empty if it is deleted
  bool is_copy = false;  // else two different paths mean a rename
  bool is_binary = false;
  std::optional<bool> is_executable;
  std::string hunks;             // unified
  std::string file;              // the user's file that holds it
  int line = 0;                  // where it starts there, or where its mail does if that is encoded
  std::size_t patch_number = 0;  // in its series, from 1
  std::string doubtful_prefix;   // taken off the paths by a guess, which settle_paths() checks

  Place place() const { return {file, line}; }
  const std::string& path() const { return new_path.empty() ? old_path : new_path; }
};

struct ParsedDiff {
  std::vector<FileChange> changes;
  std::vector<std::string> notes;  // on what is left out
};

// Reads a unified or context diff, passing over prose. `strip` is patch(1)'s -p, if it is known.
// Throws InputError if the diff is malformed, or names a path that leads out of the tree.
ParsedDiff parse_diff(const Excerpt& text, std::optional<unsigned> strip);

}  // namespace pmusim::kernels
