#pragma once

#include <filesystem>
#include <string>

#include "harness/kernels/sources/snapshot.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {

// A kernel tree on disk: the user's own, or one unpacked into the cache.
struct Source {
  std::filesystem::path root;
  std::filesystem::path index;  // for Snapshot::scan
  std::string digest;           // of its mirrored files
  std::string origin;
  std::string family;  // sources of one family, such as a repository's revisions, share a mirror
  // Where the files lie that `root` lacks. All are empty if `root` is the user's own tree.
  std::filesystem::path tarball;
  std::filesystem::path repository;
  std::string commit;

  // Throws BuildError if the tree no longer has its digest.
  Snapshot snapshot() const;
};

// Such a name means the series even where a path has it. Any other version yields to a path.
bool is_tested_series(const std::string& kernel);

// `kernel` is a version, DIR, DIR@REV or a tarball. Downloads and unpacks it if the cache lacks it.
Source find_source(const std::string& kernel, const std::filesystem::path& cache,
                   const Progress& progress);

// "7.3.8" or "7.4.0-rc1", from the top Makefile.
std::string release_of(const Snapshot& tree);

}  // namespace pmusim::kernels
