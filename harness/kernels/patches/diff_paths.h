#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/patches/diff.h"
#include "harness/kernels/tools.h"

// From the names in a diff, which may have any prefix, to paths in the kernel tree.
namespace pmusim::kernels {

struct TreePath {
  std::string doubtful_prefix;
  std::string path;
};

// The one file that a diff's two names mean, going by the names alone. One of them may be empty.
TreePath path_meant_by(std::string_view old_name, std::string_view new_name,
                       std::optional<unsigned> strip);

// Corrects the paths of a diff that was made in a subfolder, or above the tree. A path changes only
// to that of a file which has the lines that the diff expects, so a typing mistake stays one.
// Throws InputError if several files have them, or if no kernel could have the path.
void settle_paths(std::vector<FileChange>& changes, const std::filesystem::path& tree,
                  const Progress& progress);

}  // namespace pmusim::kernels
