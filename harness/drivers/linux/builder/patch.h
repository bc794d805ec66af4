#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/drivers/linux/builder/diff.h"
#include "harness/drivers/linux/builder/snapshot.h"
#include "harness/drivers/linux/builder/tools.h"

namespace pmusim::linux_builder {

struct Patch {
  std::string name;
  std::string text;
  bool is_semantic = false;         // a Coccinelle rule
  std::vector<FileChange> changes;  // of a diff: those to mirrored files
};

// Starts no process. Tells `progress` of the files that it skips.
Patch load_patch(const std::filesystem::path& path, const Progress& progress);

// Both work in a directory of their own under `scratch`, and throw PatchError.
void apply_diff(const Patch& patch, Snapshot& tree, const std::filesystem::path& scratch,
                const Progress& progress);
// Tries the rule on `driver_files` and the perf headers.
void apply_rule(const Patch& patch, const std::vector<std::string>& driver_files, Snapshot& tree,
                const std::filesystem::path& scratch, unsigned jobs, const Progress& progress);

}  // namespace pmusim::linux_builder
