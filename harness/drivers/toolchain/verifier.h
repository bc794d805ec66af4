#pragma once

#include <filesystem>

namespace pmusim::toolchain {

// Disassembles an instrumented object. Throws BuildError, naming the function, at an access that
// has no hook or a privileged instruction that is still there.
void verify(const std::filesystem::path& object);

}  // namespace pmusim::toolchain
