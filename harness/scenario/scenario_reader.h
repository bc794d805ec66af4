#pragma once

#include <filesystem>

#include "harness/scenario/scenario.h"

namespace pmusim {

// Reads the top-level keys of a scenario, all but `cases`. Throws InputError.
Scenario read_scenario(const Node& root, const std::filesystem::path& file);

// Whether a value of `kernel` is one like 6.12, and so no path.
bool is_series_number(std::string_view text);

}  // namespace pmusim
