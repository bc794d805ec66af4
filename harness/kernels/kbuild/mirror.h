#pragma once

#include <filesystem>

#include "harness/kernels/cache.h"
#include "harness/kernels/sources/snapshot.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {

// A private copy of a tree for kbuild and the compiler to work in, used by one process at a time.
class Mirror {
 public:
  // Waits for its turn.
  Mirror(const std::filesystem::path& directory, const Progress& progress);

  // Makes the tree equal to the snapshot, whatever state it was left in. Equal files keep their
  // timestamps, and others are replaced by rename, so hard links to the old ones stay true.
  // Hidden files are left alone.
  void update(const Snapshot& wanted) const;

  std::filesystem::path tree() const { return directory_ / "tree"; }

 private:
  std::filesystem::path directory_;
  DirLock hold_;
};

}  // namespace pmusim::kernels
