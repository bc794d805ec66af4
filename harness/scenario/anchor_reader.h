#pragma once

#include "harness/scenario/step.h"
#include "harness/support/document.h"

namespace pmusim {

// Reads the value of `at`. Throws InputError.
Anchor read_anchor(const Node& node);

}  // namespace pmusim
