#pragma once

#include "harness/search/hunt/sketch.h"
#include "harness/support/document.h"

namespace pmusim::hunt {

// The scenario that a sketch stands for. Its injections are `anywhere`.
Node document_of(const Sketch& sketch, const Palette& palette);

}  // namespace pmusim::hunt
