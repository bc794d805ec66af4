#pragma once

#include <string>

#include "harness/kernels/patches/patch.h"

namespace pmusim::kernels {

// What a rule does to a kernel, as a diff that git applies. `kernel` is as in Request. Nothing is
// compiled. Throws PatchError unless the whole rule applies, and otherwise as build() does.
std::string diff_of_fix(const Patch& fix, const std::string& kernel, const Progress& progress);

}  // namespace pmusim::kernels
