#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "harness/kernels/sources/source.h"

namespace pmusim::kernels {

// The nine tenths of a kernel tree that are not unpacked until a patch names a file there.
class RestOfTree {
 public:
  RestOfTree(const Source& source, std::filesystem::path cache, Progress progress);

  // The files that come with these extra folders; see selection.h.
  Snapshot files_with(const std::set<std::string>& folders) const;

  // False only if it is sure. A sparse checkout cannot tell of the files that it leaves out.
  bool may_have(const std::string& path);

 private:
  std::filesystem::path entry_for(
      const std::string& what, const std::function<void(const std::filesystem::path&)>& fill) const;
  bool has(const std::string& path);

  const Source& source_;
  std::filesystem::path cache_;
  Progress progress_;
  std::optional<std::string> paths_;  // of an archive or commit, each between two newlines
};

}  // namespace pmusim::kernels
