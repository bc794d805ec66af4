#pragma once

#include <filesystem>
#include <string>

// Each unpack function creates the directory `tree`, with the files that is_unpacked() accepts.
namespace pmusim::linux_builder {

// Throws InputError, about `name`, unless the directory has a kernel's x86 perf driver.
void require_kernel_tree(const std::filesystem::path& tree, const std::string& name);

// Throws InputError if the archive is damaged or holds no kernel.
void unpack_tarball(const std::filesystem::path& tarball, const std::filesystem::path& tree);

// The id of the commit that `revision` names. Throws InputError.
std::string resolve_revision(const std::filesystem::path& repository, const std::string& revision);

void unpack_commit(const std::filesystem::path& repository, const std::string& commit,
                   const std::filesystem::path& tree);

}  // namespace pmusim::linux_builder
