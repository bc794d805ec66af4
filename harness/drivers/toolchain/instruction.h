#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

// Tells the rewriter what an instruction does, from its assembly text.
namespace pmusim::toolchain {

struct MemoryOperand {
  std::string_view address;  // as lea takes it
  bool is_percpu = false;
  bool may_store = false;
};

// One instruction in AT&T syntax, as a compiler writes it. It points into its text.
class Instruction {
 public:
  explicit Instruction(std::string_view text);

  std::string_view mnemonic() const { return mnemonic_; }  // empty if there are only prefixes
  const std::vector<std::string_view>& operands() const { return operands_; }

  // With or without a size suffix.
  bool is(std::initializer_list<std::string_view> stems) const;
  bool is_jump() const;
  // The target of a direct jump or call; else empty.
  std::string_view target() const;

  // What it touches through an operand, unless that is on the stack.
  std::optional<MemoryOperand> memory_operand() const;
  // The PMUSIM_RANGE_ description of a string instruction; else 0.
  unsigned string_range() const;
  // The trap that stands in for it, such as "rdmsr"; else empty.
  std::string_view trap() const;
  // It must not run as it is: it would fault in a process, or reach the host's own state.
  bool is_privileged() const;

 private:
  bool repeats_ = false;
  std::string_view mnemonic_;
  std::vector<std::string_view> operands_;
};

// The instruction that the operands of a .byte directive spell, if it is one that the kernel
// writes that way and that cannot run as it is; else empty.
std::string_view spelled_instruction(std::string_view bytes);

}  // namespace pmusim::toolchain
