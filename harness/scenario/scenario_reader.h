#pragma once

#include <filesystem>

#include "harness/scenario/scenario.h"

namespace pmusim {

// Reads the top-level keys of a scenario, all but `cases`. Throws InputError.
Scenario read_scenario(const Node& root, const std::filesystem::path& file);

}  // namespace pmusim
