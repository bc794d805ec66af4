#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/shrink/shrink.h"

namespace pmusim {

// What the command line added to the scenario's driver. Paths start from the working directory.
struct DriverOverrides {
  std::optional<std::string> kernel;
  std::vector<std::string> patches;
  std::vector<std::string> cflags;
  bool drops_own_patches = false;
};

// The contents for a file at `destination`, on which plain `pmusim run` shows the failure. A
// comment at its top names the violation and the assumptions.
std::string reproducer_text(const Shrunk& shrunk, const DriverOverrides& overrides,
                            const std::filesystem::path& destination, const DebugInfo& debug_info);

}  // namespace pmusim
