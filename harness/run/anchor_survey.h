#pragma once

#include <string>
#include <vector>

#include "harness/run/simulation.h"

// Finds the places in the driver where a scenario could inject, for `list anchors`.
namespace pmusim {

struct SurveyedAnchor {
  unsigned step = 0;
  std::string spelling;
  std::string function;
};

// Runs the scenario, and lists the anchors that each top-level step passes, in the order it does.
std::vector<SurveyedAnchor> survey_anchors(const Setup& setup, Simulation& machine,
                                           const DebugInfo& debug_info);

}  // namespace pmusim
