#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Each unpack function creates the directory `tree`, with the files of a selection.
namespace pmusim::kernels {

struct Selection {
  std::function<bool(std::string_view path)> is_wanted;
  std::vector<std::string> patterns;  // for tar: folders, or names with *, that cover those files
  bool has_every_kconfig = false;
};

// What every build needs.
Selection usual_selection();

// Throws InputError, about `name`, unless the directory has a kernel's x86 perf driver.
void require_kernel_tree(const std::filesystem::path& tree, const std::string& name);

// Throws InputError if the archive is damaged or holds no kernel.
void unpack_tarball(const std::filesystem::path& tarball, const std::filesystem::path& tree,
                    const Selection& selection = usual_selection());

// The id of the commit that `revision` names. Throws InputError.
std::string resolve_revision(const std::filesystem::path& repository, const std::string& revision);

void unpack_commit(const std::filesystem::path& repository, const std::string& commit,
                   const std::filesystem::path& tree,
                   const Selection& selection = usual_selection());

// All of its files, relative to the top of the tree.
std::vector<std::string> paths_in_tarball(const std::filesystem::path& tarball);
std::vector<std::string> paths_in_commit(const std::filesystem::path& repository,
                                         const std::string& commit);

}  // namespace pmusim::kernels
