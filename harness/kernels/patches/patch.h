#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/kernels/patches/diff.h"
#include "harness/kernels/patches/diff_paths.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {

struct Patch {
  std::string name;
  std::string text;  // a rule as written; of diffs, their changes alone, however they were saved
  bool is_semantic = false;         // a Coccinelle rule
  std::vector<FileChange> changes;  // of diffs: all. Pass them through settle_paths() before use
};

// `path` names a rule, or a series as in series.h. Tells `progress` what it leaves out, once in the
// life of the process. Throws InputError, or PatchError if the patch is empty.
Patch load_patch(const std::filesystem::path& path, const Progress& progress);

}  // namespace pmusim::kernels
