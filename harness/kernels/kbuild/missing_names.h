#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/kbuild/compiler.h"
#include "harness/kernels/patches/patch.h"
#include "harness/kernels/sources/name_search.h"

// Tells which functions and variables a linked image lacks, and which of those to look for.
namespace pmusim::kernels {

struct ImageNames {
  explicit ImageNames(const std::filesystem::path& image);

  std::set<std::string> defined;
  std::set<std::string> missing;
};

// The missing names that the units use, less those that `list` knows, in the format of
// missing.list. A name that a patch adds a use of is looked for in any case.
std::set<std::string> names_to_look_for(const ImageNames& image, const std::vector<Unit>& units,
                                        const std::vector<Object>& objects, std::string_view list,
                                        const std::vector<Patch>& patches);

// Throws BuildError for a name that the driver defined in `base`, and that is now defined nowhere.
// A real kernel would not link.
void require_definitions_kept(const std::set<std::string>& missing, const Snapshot& base,
                              const NameSearch& patched);

}  // namespace pmusim::kernels
