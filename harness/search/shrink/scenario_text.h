#pragma once

#include <string>

#include "harness/support/document.h"

namespace pmusim {

// A valid scenario as YAML, laid out like those in scenarios/: a line for each event and step.
std::string scenario_text(const Node& document);

}  // namespace pmusim
