/* Helpers that the kernel calls from inline assembly, each with a register convention of its own.
 */
#include <linux/static_call.h>

#include "services.h"

#define FUNCTION(name, body) ASSEMBLY_FUNCTION(name, body "\nret")

FUNCTION("__sw_hweight32", "popcntl %edi, %eax");
FUNCTION("__sw_hweight64", "popcntq %rdi, %rax");

/* Address in %rax; value to %rdx, error to %eax. */
FUNCTION("__get_user_4", "movl (%rax), %edx\nxorl %eax, %eax");
FUNCTION("__get_user_8", "movq (%rax), %rdx\nxorl %eax, %eax");

/* Address in %rcx, value in %rax; error to %ecx. */
FUNCTION("__put_user_4", "movl %eax, (%rcx)\nxorl %ecx, %ecx");
FUNCTION("__put_user_8", "movq %rax, (%rcx)\nxorl %ecx, %ecx");

#define OPCODE_JUMP 0xe9
#define OPCODE_RETURN 0xc3
#define JUMP_SIZE 5

long __static_call_return0(void) {
  return 0;
}

/* Call sites are never patched, so every static call goes through its trampoline. */
void __static_call_update(struct static_call_key* key, void* trampoline, void* function) {
  u8* code = trampoline;
  const s32 distance = (u8*)function - (code + JUMP_SIZE);

  key->func = function;
  code[0] = function ? OPCODE_JUMP : OPCODE_RETURN;
  memcpy(code + 1, &distance, sizeof(distance));
}
