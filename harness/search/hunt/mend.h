#pragma once

#include "harness/search/hunt/sketch.h"

namespace pmusim::hunt {

// Makes any sketch a valid use of perf, by taking out what does not go with the rest. So whatever
// invents or changes a sketch need not think of the consequences.
void mend(Sketch& sketch, const Palette& palette);

}  // namespace pmusim::hunt
