#pragma once

#include <filesystem>
#include <optional>

#include "harness/scenario/scenario.h"

// One case of a scenario file, counted from 1, or with no number the scenario itself. All of these
// throw InputError.
namespace pmusim {

const ScenarioCase* chosen_case(const ScenarioFile& file,
                                std::optional<unsigned> number);  // or null
Scenario load_case(const std::filesystem::path& path, std::optional<unsigned> number);
Node load_case_document(const std::filesystem::path& path, std::optional<unsigned> number);

}  // namespace pmusim
