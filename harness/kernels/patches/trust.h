#pragma once

#include <vector>

#include "harness/kernels/patches/patch.h"

namespace pmusim::kernels {

// Throws InputError if a patch could run commands as it is applied or built, and this machine has
// no sandbox to run them in.
void require_sandbox_for_scripts(const std::vector<Patch>& patches);

}  // namespace pmusim::kernels
