#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/drivers/linux/builder/patch.h"
#include "harness/drivers/linux/builder/snapshot.h"
#include "harness/drivers/linux/builder/tools.h"

namespace pmusim::linux_builder {

// Both work in a directory of their own under `scratch`, and throw PatchError.
void apply_diff(const Patch& patch, Snapshot& tree, const std::filesystem::path& scratch,
                const Progress& progress);
// Tries the rule on `driver_files` and the perf headers.
void apply_rule(const Patch& patch, const std::vector<std::string>& driver_files, Snapshot& tree,
                const std::filesystem::path& scratch, unsigned jobs, const Progress& progress);

}  // namespace pmusim::linux_builder
