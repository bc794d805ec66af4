#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/drivers/linux/builder/diff.h"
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

}  // namespace pmusim::linux_builder
