#pragma once

#include "harness/scenario/references.h"
#include "harness/scenario/step.h"

namespace pmusim {

// Reads the value of an `expect` step. Throws InputError.
Step::Action read_expect(const Node& node, const References& references);

}  // namespace pmusim
