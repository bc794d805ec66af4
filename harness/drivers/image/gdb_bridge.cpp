#include "harness/drivers/image/gdb_bridge.h"

#include <cstddef>
#include <utility>

#include "harness/drivers/image/frame.h"
#include "harness/drivers/image/stacks.h"

// Two of these have call frame information that finds all their caller's registers in a Position.
// The one for interrupts is a signal frame, which lets gdb go on to a stack that lies lower.
asm(R"(
	.pushsection .text

	.macro pmusim_caller_is_position base
	.cfi_escape 0x0f, 3, 0x70 + \base, 32, 0x06	# the CFA is the word at base + 32
	.set .Lslot, 0
	.irp number, 0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15, 16
	.cfi_escape 0x10, \number, 3, 0x70 + \base, (.Lslot & 0x7f) | 0x80, .Lslot >> 7
	.set .Lslot, .Lslot + 8
	.endr
	.endm

	.macro pmusim_function name
	.globl \name
	.type \name, @function
\name:
	.cfi_startproc
	.endm

	.macro pmusim_end name
	.cfi_endproc
	.size \name, . - \name
	.endm

	pmusim_function pmusim_gdb_interrupt
	.cfi_signal_frame
	pmusim_caller_is_position 3	# %rbx
	nop				# debuggers look one byte back
	jmp *144(%rbx)
	pmusim_end pmusim_gdb_interrupt

	pmusim_function pmusim_gdb_stop_in
	pmusim_caller_is_position 5	# %rdi
	nop				# at a ret, gdb would go by the stack instead
	ret
	pmusim_end pmusim_gdb_stop_in

	pmusim_function pmusim_gdb_stop_at
	ret
	pmusim_end pmusim_gdb_stop_at

	.popsection
)");

extern "C" {
void pmusim_gdb_interrupt();
void pmusim_gdb_stop_in(const pmusim::gdb_bridge::Position* position, std::uint64_t frames_up);
void pmusim_gdb_stop_at(pmusim::Address instruction);
}

namespace pmusim::gdb_bridge {

static_assert(offsetof(Position, ip) == 128 && offsetof(Position, end_context) == 144);

std::string_view script() {
  return R"(
break *pmusim_gdb_stop_at
commands
  silent
  eval "tbreak *%#lx", $rdi
  continue
end
break *pmusim_gdb_stop_in
commands
  silent
  up $rsi
end
# A second `run` disables the breakpoints in the image, which is gone until this.
break *__jit_debug_register_code
commands
  silent
  enable
  continue
end
)";
}

Position position_of(Context& context, const Trap& trap) {
  const Registers& saved = context.registers();
  Position position{saved, trap.ip, trap.ip};
  // A signal leaves no frame.
  if (!image_detail::Stacks::kArea.contains(reinterpret_cast<Address>(&saved))) {
    return position;
  }
  const auto& frame = reinterpret_cast<const image_detail::Frame&>(saved);
  position.next_instruction = frame.resume_at;
  if (frame.reason >= PMUSIM_EXIT_ACCESS) {
    // The hook borrows %rdi, and a one-byte pop comes before the access.
    position.registers.di = *reinterpret_cast<const std::uint64_t*>(&frame + 1);
    position.ip = ++position.next_instruction;
  } else if (frame.reason >= PMUSIM_EXIT_NOT_MODELLED) {
    position.registers.sp -= sizeof(Address);  // at the call, the site's word is still pushed
  }
  return position;
}

// Every function keeps %rbx for its caller, so the outermost frame can find the position by it.
void link(Context& fresh, Position& interrupted) {
  Registers& registers = fresh.registers();
  registers.bx = reinterpret_cast<Address>(&interrupted);
  interrupted.end_context = std::exchange(*image_detail::pointer_to<Address>(registers.sp),
                                          reinterpret_cast<Address>(&pmusim_gdb_interrupt) + 1);
}

void stop_at(Address instruction) {
  pmusim_gdb_stop_at(instruction);
}

void stop_in(Position position, unsigned level) {
  ++position.ip;  // a caller's line is looked up one byte back
  pmusim_gdb_stop_in(&position, level + 1);
}

}  // namespace pmusim::gdb_bridge
