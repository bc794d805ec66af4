#pragma once

#include <string>
#include <vector>

#include "harness/search/shrink/edit_tester.h"

namespace pmusim::shrinking {

// What the hardware must do for the failure to happen, such as "pmi-skid is 40". To find out, it
// tries the draft with the other values of each hardware choice.
std::vector<std::string> assumptions_of(EditTester& tester, const Draft& draft);

}  // namespace pmusim::shrinking
