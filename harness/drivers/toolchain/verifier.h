#pragma once

#include <filesystem>

// Checks the rewriter's work. It decodes machine code with Zydis and shares no decoder with the
// rewriter, which reads assembly text, so the two do not miss the same instructions.
namespace pmusim::toolchain {

// Disassembles an instrumented object. Throws BuildError, naming the function, at an access that
// has no hook or a privileged instruction that is still there.
void verify(const std::filesystem::path& object);

}  // namespace pmusim::toolchain
