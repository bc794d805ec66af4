#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/kernels/kbuild/kbuild.h"
#include "harness/kernels/kbuild/recipe.h"
#include "harness/kernels/patches/patch.h"
#include "harness/kernels/sources/snapshot.h"

namespace pmusim::kernels {

// Which C files of a tree go into an image: those that the recipe lists, and any other in the
// driver's folders that the tree's Makefiles build and the recipe does not leave out.
class ImageFiles {
 public:
  ImageFiles(const Recipe& recipe, bool with_resctrl);

  // Keeps up with the files that a patch renames or deletes.
  void follow(const Patch& patch);

  std::vector<std::string> driver_files(const Snapshot& tree) const;  // or what may turn out to be

  // What kbuild must be asked about. It is the same for the images with and without resctrl, so
  // that going from one to the other does not run make.
  std::vector<std::string> candidates(const Snapshot& tree) const;

  // Throws BuildError, naming `origin`, if the tree lacks a file that is needed.
  void require_listed(const Snapshot& tree, const std::string& origin) const;

  // Throws BuildError if a Makefile of the driver names an object that has no source.
  std::vector<ListedFile> choose(const Snapshot& tree, const Kbuild& kbuild) const;

 private:
  bool is_unlisted_driver_file(const std::string& path) const;

  bool with_resctrl_;
  std::vector<ListedFile> listed_;
  std::vector<ListedFile> listed_for_others_;
  std::set<std::string> left_out_;
};

}  // namespace pmusim::kernels
