#pragma once

#include "harness/cli/options.h"
#include "harness/scenario/scenario.h"

// What --case makes of a scenario file. All of these throw InputError.
namespace pmusim::cli {

const ScenarioCase* chosen_case(const ScenarioFile& file, const Options& options);  // or null

// Of the first operand: that case, or else the scenario itself.
Scenario chosen_scenario(const Options& options);
Node chosen_document(const Options& options);

}  // namespace pmusim::cli
