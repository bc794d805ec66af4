#pragma once

#include <vector>

#include "harness/drivers/linux/builder/patch.h"

namespace pmusim::linux_builder {

// Throws InputError if a patch could run commands as it is applied or built, and this machine has
// no sandbox to run them in.
void require_sandbox_for_scripts(const std::vector<Patch>& patches);

}  // namespace pmusim::linux_builder
