/* The instruction decoder, as far as branch filters use it. The kernel's needs generated tables. */
#include <asm/insn.h>

#include "services.h"

void insn_init(struct insn* insn, const void* code, int size, int is_64_bit) {
  struct pmusim_instruction decoded = {};

  pmusim_host_call(PMUSIM_DECODE, (long)code, size, (long)&decoded, 0);
  *insn = (struct insn){.kaddr = code, .length = decoded.length};
  memcpy(insn->opcode.bytes, decoded.opcode, sizeof(decoded.opcode));
  insn->modrm.bytes[0] = decoded.modrm;
  insn->immediate.value = decoded.immediate;
}

int insn_get_length(struct insn* insn) {
  return insn->length ? 0 : -ENODATA;
}

int insn_get_opcode(struct insn* insn) {
  return insn_get_length(insn);
}

int insn_get_modrm(struct insn* insn) {
  return insn_get_length(insn);
}

int insn_get_immediate(struct insn* insn) {
  return insn_get_length(insn);
}
