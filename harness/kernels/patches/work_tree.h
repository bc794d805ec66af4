#pragma once

#include <filesystem>
#include <optional>
#include <string>

// The uncommitted changes of a kernel tree, as a diff. Nothing here writes to the tree or its .git.
namespace pmusim::kernels {

// The top of the kernel tree that the folder lies in, as an absolute path.
std::optional<std::filesystem::path> enclosing_kernel_tree(const std::filesystem::path& folder);

struct UncommittedChanges {
  std::string commit;  // the id of HEAD
  std::string diff;    // empty if there are none
};

// Staged or not, with the untracked source files that git does not ignore. Throws InputError if no
// commit holds the tree.
UncommittedChanges uncommitted_changes(const std::filesystem::path& tree);

}  // namespace pmusim::kernels
