#pragma once

#include <string_view>

namespace pmusim::image_detail {

// Shows an ELF file to gdb through its JIT interface, which costs one empty call without gdb.
class DebuggerRegistration {
 public:
  explicit DebuggerRegistration(std::string_view elf);
  ~DebuggerRegistration();
  DebuggerRegistration(const DebuggerRegistration&) = delete;
  DebuggerRegistration& operator=(const DebuggerRegistration&) = delete;
};

}  // namespace pmusim::image_detail
