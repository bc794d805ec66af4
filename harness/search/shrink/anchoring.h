#pragma once

#include "harness/search/shrink/edit_tester.h"

namespace pmusim::shrinking {

// Puts the most durable anchor that still shows the failure in place of each `anywhere`. One for
// which there is none stays.
Draft anchored(EditTester& tester, Draft draft, const Filter& is_wanted);

}  // namespace pmusim::shrinking
