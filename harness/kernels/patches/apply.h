#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/kernels/patches/patch.h"
#include "harness/kernels/sources/rest_of_tree.h"
#include "harness/kernels/sources/snapshot.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {

// A change to a file that no build reads is not applied, but a mistake in its path must not pass
// for one. `created` gathers the files that such changes make. Throws PatchError.
void check_unbuilt(const FileChange& change, const Snapshot& tree, RestOfTree& rest,
                   std::set<std::string>& created);

using UnbuiltChange = std::function<void(const FileChange& change)>;

// Works in a sandbox, in a directory of its own under `scratch`. Throws PatchError.
void apply_diff(const Patch& patch, Snapshot& tree, const std::filesystem::path& scratch,
                const UnbuiltChange& on_unbuilt);

}  // namespace pmusim::kernels
