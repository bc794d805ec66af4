#include "harness/kernels/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "harness/kernels/builder.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/process.h"
#include "harness/support/resource_error.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

struct FolderBound {
  std::string_view folder;
  std::size_t entries;
};

// Series are not here: there are few of them, and having one again would need the network.
constexpr FolderBound kFolderBounds[] = {{"images", 256},  {"objects", 768}, {"trees", 4},
                                         {"indexes", 16},  {"runtimes", 4},  {"locks", 0},
                                         {"scratch", 0},   {"extras", 16},   {"rules", 256},
                                         {"failures", 16}, {"libraries", 8}};
constexpr std::size_t kMirrorsKept = 6;
constexpr std::string_view kDoomedSuffix = ".doomed";

[[noreturn]] void throw_errno(const std::string& action, const fs::path& path) {
  throw fs::filesystem_error(action, path, std::error_code(errno, std::generic_category()));
}

fs::path created(const fs::path& directory) {
  fs::create_directories(directory);
  return directory;
}

bool suits_kbuild(const std::string& path) {
  return path.find_first_of(" \t\n:;=#$%&*?|<>()[]{}'\"`\\,") == std::string::npos;
}

void remove_if_idle(const fs::path& entry) {
  if (const auto hold = DirLock::if_idle(entry)) {
    // Renamed first, so that a kill leaves no half entry under its real name.
    fs::path doomed = entry;
    std::error_code error;
    if (entry.extension() != kDoomedSuffix) {
      doomed += kDoomedSuffix;
      fs::remove_all(doomed, error);
      fs::rename(entry, doomed, error);
    }
    fs::remove_all(doomed, error);
  }
}

}  // namespace

fs::path cache_directory() {
  if (const fs::path chosen = environment_variable("PMUSIM_CACHE"); !chosen.empty()) {
    return fs::absolute(chosen);
  }
  if (const fs::path caches = environment_variable("XDG_CACHE_HOME"); caches.is_absolute()) {
    return caches / "pmusim";
  }
  if (const fs::path home = environment_variable("HOME"); !home.empty()) {
    return fs::absolute(home) / ".cache/pmusim";
  }
  throw BuildError("there is no place for the cache: set PMUSIM_CACHE or HOME");
}

DirLock::DirLock(const fs::path& directory)
    : directory_(std::make_unique<Descriptor>(open(directory.c_str(), O_RDONLY | O_CLOEXEC))) {}

bool DirLock::lock(int operation, const fs::path& directory) const {
  while (flock(directory_->number(), operation) != 0) {
    if (errno == EWOULDBLOCK) {
      return false;
    }
    if (errno != EINTR) {
      throw_errno("cannot lock", directory);
    }
  }
  return true;
}

// A directory can be pruned between being opened and being locked.
bool DirLock::is_still(const fs::path& directory) const {
  struct stat held = {};
  struct stat named = {};
  return fstat(directory_->number(), &held) == 0 && stat(directory.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

std::optional<DirLock> DirLock::shared(const fs::path& directory) {
  DirLock hold(directory);
  if (!hold.directory_->is_open() || !hold.lock(LOCK_SH, directory) || !hold.is_still(directory)) {
    return std::nullopt;
  }
  futimens(hold.directory_->number(),
           nullptr);  // fails in a read-only cache, which still serves hits
  return hold;
}

DirLock DirLock::exclusive(const fs::path& directory, const std::function<void()>& on_wait) {
  bool has_waited = false;
  while (true) {
    DirLock hold(created(directory));
    if (!hold.directory_->is_open()) {
      throw_errno("cannot open", directory);
    }
    if (!hold.lock(LOCK_EX | LOCK_NB, directory)) {
      if (!std::exchange(has_waited, true)) {
        on_wait();
      }
      hold.lock(LOCK_EX, directory);
    }
    if (hold.is_still(directory)) {
      futimens(hold.directory_->number(), nullptr);
      return hold;
    }
  }
}

std::optional<DirLock> DirLock::if_idle(const fs::path& directory) {
  DirLock hold(directory);
  if (!hold.directory_->is_open() || !hold.lock(LOCK_EX | LOCK_NB, directory) ||
      !hold.is_still(directory)) {
    return std::nullopt;
  }
  return hold;
}

bool hold_until_exit(const fs::path& directory) {
  static std::mutex mutex;
  static std::map<fs::path, DirLock> holds;
  std::optional<DirLock> hold = DirLock::shared(directory);
  if (!hold) {
    return false;
  }
  const std::lock_guard guard(mutex);
  holds.insert_or_assign(directory, std::move(*hold));
  return true;
}

Scratch::Scratch(const fs::path& cache)
    : directory_(created(cache / "scratch")), hold_(DirLock::shared(directory_.path())) {}

void publish(const fs::path& finished, const fs::path& entry) {
  fs::create_directories(entry.parent_path());
  fs::last_write_time(finished, fs::file_time_type::clock::now());
  if (rename(finished.c_str(), entry.c_str()) != 0 && errno != ENOTEMPTY && errno != EEXIST) {
    throw_errno("cannot create", entry);
  }
}

void prune_folder(const fs::path& folder, std::size_t keep) {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const bool is_doomed = entry.path().extension() == kDoomedSuffix;
    entries.emplace_back(is_doomed ? fs::file_time_type::min() : entry.last_write_time(error),
                         entry.path());
  }
  std::sort(entries.begin(), entries.end(), std::greater<>());
  const auto recent = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (std::size_t i = keep; i < entries.size(); ++i) {
    if (entries[i].first < recent) {
      remove_if_idle(entries[i].second);
    }
  }
}

fs::path mirrors_folder(const fs::path& cache) {
  fs::path inside = fs::weakly_canonical(cache / "mirrors");
  if (suits_kbuild(inside)) {
    return inside;
  }
  fs::path outside = fs::canonical(fs::temp_directory_path()) / fmt::format("pmusim-{}", geteuid());
  if (!suits_kbuild(outside)) {
    throw BuildError(
        fmt::format("the kernel's Makefiles cannot work under '{}' or '{}': set PMUSIM_CACHE or "
                    "TMPDIR to a path without spaces or punctuation",
                    inside.string(), outside.string()));
  }
  mkdir(outside.c_str(), S_IRWXU);
  struct stat status = {};
  if (lstat(outside.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw BuildError(outside.string() + " is not a private directory; remove it or set TMPDIR");
  }
  return outside;
}

void prune_cache(const fs::path& cache) {
  for (const FolderBound& bound : kFolderBounds) {
    prune_folder(cache / bound.folder, bound.entries);
  }
  prune_folder(mirrors_folder(cache), kMirrorsKept);
}

void throw_cache_error(const fs::filesystem_error& error, const fs::path& cache) {
  const std::string cause =
      fmt::format("{}: {} (the cache is {}; PMUSIM_CACHE chooses another)", error.path1().string(),
                  error.code().message(), cache.string());
  if (error.code().value() == ENOSPC || error.code().value() == EDQUOT) {
    throw ResourceError(cause);
  }
  throw BuildError(cause);
}

void require_cache_outside(const fs::path& tree, const fs::path& cache) {
  const fs::path root = fs::canonical(tree);
  const fs::path place = fs::weakly_canonical(cache);
  if (place == root || lies_under(place.native(), root.native())) {
    throw InputError({tree},
                     fmt::format("the cache, {}, lies in this tree, which must not be written to; "
                                 "set PMUSIM_CACHE to a place outside it",
                                 cache.string()));
  }
}

fs::path keep_patch(std::string_view bytes, std::string_view name) {
  fs::path copy =
      fs::absolute(cache_directory()) / "patches" / Hash().add(bytes).hex().substr(0, 16) / name;
  write_file_and_folder(copy, bytes);
  return copy;
}

void write_file_and_folder(const fs::path& path, std::string_view contents) {
  fs::create_directories(path.parent_path());
  write_file(path, contents);
}

}  // namespace pmusim::kernels
