#pragma once

#include <string>
#include <vector>

#include "harness/machine/setup.h"

namespace pmusim {

// For the verdict of `explore`: what was asked for and has no effect on this scenario, and what
// `run` tries that the search does not.
std::vector<std::string> unused_key_caveats(const Setup& setup, const Exploration& exploration);

}  // namespace pmusim
