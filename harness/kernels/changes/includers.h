#pragma once

#include <string>
#include <vector>

#include "harness/kernels/sources/snapshot.h"

namespace pmusim::kernels {

// A few C files whose compilation is likely to read this file, the likeliest first. It goes by the
// names in #include lines, so it can be wrong either way.
std::vector<std::string> sources_that_read(const std::string& path, const Snapshot& tree);

}  // namespace pmusim::kernels
