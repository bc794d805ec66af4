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

  // Looks for the listed files that the tree has moved. The driver's are known from its Makefiles,
  // and a library's functions can be borrowed. Throws ServicesError, naming `origin`, for any other
  // file that is gone.
  void locate(const Snapshot& tree, const std::string& origin);

  // Throws BuildError if a Makefile of the driver names an object that has no source.
  std::vector<ListedFile> choose(const Snapshot& tree, const Kbuild& kbuild) const;

 private:
  bool is_unlisted_driver_file(const std::string& path) const;

  bool with_resctrl_;
  std::vector<ListedFile> listed_;
  std::vector<ListedFile> listed_for_others_;
  std::set<std::string> left_out_;
};

// Lines of a .config for the parts of the driver that its Kconfig files build in by default. An
// option for a module is another PMU, and stays off.
std::string default_driver_options(const Snapshot& tree);

}  // namespace pmusim::kernels
