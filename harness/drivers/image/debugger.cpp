#include "harness/drivers/image/debugger.h"

#include <cstdint>

// The names and layouts are those of "JIT Compilation Interface" in gdb's manual.
extern "C" {

struct JitCodeEntry {
  JitCodeEntry* next;
  JitCodeEntry* previous;
  const char* file;
  std::uint64_t size;
};

struct JitDescriptor {
  enum class Action : std::uint32_t { none, add, remove };

  std::uint32_t version;
  Action action;
  JitCodeEntry* relevant;
  JitCodeEntry* first;
};

JitDescriptor __jit_debug_descriptor = {.version = 1};

[[gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" : : : "memory");
}
}

namespace pmusim::image_detail {

DebuggerRegistration::DebuggerRegistration(std::string_view elf) {
  static JitCodeEntry entry;
  entry = {.file = elf.data(), .size = elf.size()};
  __jit_debug_descriptor.action = JitDescriptor::Action::add;
  __jit_debug_descriptor.relevant = __jit_debug_descriptor.first = &entry;
  __jit_debug_register_code();
}

DebuggerRegistration::~DebuggerRegistration() {
  __jit_debug_descriptor.action = JitDescriptor::Action::remove;
  __jit_debug_descriptor.first = nullptr;
  __jit_debug_register_code();
}

}  // namespace pmusim::image_detail
