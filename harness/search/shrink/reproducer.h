#pragma once

#include <filesystem>
#include <string>

#include "harness/run/image_request.h"
#include "harness/search/shrink/shrink.h"

// Turns a shrunk failure into the text of a scenario file.
namespace pmusim {

// The contents for a file at `destination`, on which plain `pmusim run` shows the failure. A
// comment at its top names the violation and the assumptions.
std::string reproducer_text(const Shrunk& shrunk, const ImageRequest& overrides,
                            const std::filesystem::path& destination, const DebugInfo& debug_info);

}  // namespace pmusim
