#pragma once

#include <set>
#include <utility>
#include <vector>

#include "harness/search/coverage/patch/image_sources.h"
#include "harness/search/coverage/source/declarations.h"

// Follows a macro, a type or a variable to the statements that use it, through any other macros,
// types and variables that do.
namespace pmusim::coverage {

struct Uses {
  bool is_used = false;  // if only by code that the image lacks
  AnyOf blocks;
  std::set<std::pair<const CSource*, int>> functions;  // that hold those blocks
};

Uses find_uses(ImageSources& image, const CSource& source, const std::vector<Declared>& names);

// The code that an #if, and its #elif and #else, let into the image. `token` is in one of these.
Uses find_governed_code(ImageSources& image, const CSource& source, int token);

}  // namespace pmusim::coverage
