#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/kernels/sources/snapshot.h"

namespace pmusim::kernels {

// Who includes what in a tree, which it reads once. It goes by the names in #include lines, so it
// can be wrong either way.
class Includers {
 public:
  explicit Includers(const Snapshot& tree);

  // A few C files whose compilation is likely to read this file, the likeliest first.
  std::vector<std::string> sources_that_read(const std::string& path) const;

 private:
  struct Include {
    std::string includer;
    std::string written;
    bool has_angle_brackets = false;

    bool may_mean(const std::string& path) const;
  };

  const Snapshot& tree_;
  std::multimap<std::string, Include> includes_;  // by the included file's name
};

}  // namespace pmusim::kernels
