#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

// What an image's cache entry keeps of its patches, so that their lines can be told later.
namespace pmusim::kernels {

struct KeptChanges {
  using Texts = std::map<std::string, std::string>;  // by path in the tree

  Texts unpatched;  // each file that differs, unless the patches create it
  Texts patched;    // each file that differs, unless the patches remove it
  Texts unbuilt;    // the hunks of all patches to each file that no build reads
  // The changed lines, from 1, that the preprocessor left out of the image.
  std::map<std::string, std::set<int>> switched_off;
  std::string config;  // the image's .config

  void write(const std::filesystem::path& entry) const;
  static KeptChanges beside(const std::filesystem::path& elf);  // empty for a driver in C
};

}  // namespace pmusim::kernels
