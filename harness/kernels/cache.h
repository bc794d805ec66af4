#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "harness/support/descriptor.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {

// A lock on a directory. It keeps the directory from being pruned, marks it as just used, and
// ends with the process however that ends.
class DirLock {
 public:
  // Nothing if the directory does not exist.
  static std::optional<DirLock> shared(const std::filesystem::path& directory);
  // Creates the directory if need be. Calls `on_wait` once if another holder is in the way.
  static DirLock exclusive(const std::filesystem::path& directory,
                           const std::function<void()>& on_wait);
  // Nothing if the directory is gone or held. Does not mark it as used.
  static std::optional<DirLock> if_idle(const std::filesystem::path& directory);

 private:
  explicit DirLock(const std::filesystem::path& directory);
  bool lock(int operation, const std::filesystem::path& directory) const;
  bool is_still(const std::filesystem::path& directory) const;

  std::unique_ptr<Descriptor> directory_;
};

// Holds a directory for as long as this process runs. False if it does not exist.
bool hold_until_exit(const std::filesystem::path& directory);

// A place to work in, on the cache's file system. Pruning removes those of killed processes.
class Scratch {
 public:
  explicit Scratch(const std::filesystem::path& cache);

  const std::filesystem::path& path() const { return directory_.path(); }

 private:
  TemporaryDirectory directory_;
  std::optional<DirLock> hold_;
};

// Makes a finished directory a cache entry, unless another process has just done the same.
void publish(const std::filesystem::path& finished, const std::filesystem::path& entry);

// Removes the least recently used entries of a folder until `keep` are left. It spares those that
// are held, and those of the last minute, whose maker may be about to hold them.
void prune_folder(const std::filesystem::path& folder, std::size_t keep);

// Where mirrors lie: in the cache, unless its path has a character that kbuild cannot bear.
std::filesystem::path mirrors_folder(const std::filesystem::path& cache);

void prune_cache(const std::filesystem::path& cache);

// Says of a failure in the cache how to choose another place for it.
[[noreturn]] void throw_cache_error(const std::filesystem::filesystem_error& error,
                                    const std::filesystem::path& cache);

// Throws InputError if the cache lies in the user's tree.
void require_cache_outside(const std::filesystem::path& tree, const std::filesystem::path& cache);

// Stores a patch that has no file of its own, for replay commands to name. Returns its path.
std::filesystem::path keep_patch(std::string_view bytes, std::string_view name);

// Creates the file's folder, then writes it by rename.
void write_file_and_folder(const std::filesystem::path& path, std::string_view contents);

}  // namespace pmusim::kernels
