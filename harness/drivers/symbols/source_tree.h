#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "harness/drivers/symbols/source_file.h"

namespace pmusim::symbols {

// On whole components: "intel/ds.c" ends "events/intel/ds.c", and "s.c" does not.
bool has_path_suffix(std::string_view path, std::string_view suffix);

// The files that an image was built from, which need not be where the compiler read them.
class SourceTree {
 public:
  explicit SourceTree(std::filesystem::path root) : root_(std::move(root)) {}

  // The longest end of the compiler's path that names a file in the tree; else the whole path.
  const std::string& relative_path(std::string_view compiled_path);
  // Null if it is not there.
  const SourceFile* read(const std::string& relative_path);

 private:
  bool holds(const std::string& path) const;

  std::filesystem::path root_;
  std::map<std::string, std::string, std::less<>> relative_paths_;
  std::map<std::string, SourceFile> files_;
};

}  // namespace pmusim::symbols
