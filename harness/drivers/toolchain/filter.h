#pragma once

#include <string>
#include <string_view>

#include "harness/drivers/toolchain/toolchain.h"

namespace pmusim::toolchain {

// Adds hooks and marks to a compiler's assembly, and replaces its privileged instructions.
std::string instrument(std::string_view assembly, Role role);

}  // namespace pmusim::toolchain
