/* Service code for the image tests. */
typedef unsigned long u64;

u64 service_store(volatile u64* to, u64 value) {
  const u64 old = *to;
  *to = value;
  return old;
}

void service_spin(void) {
  for (;;) {
  }
}

asm(".pushsection .static_call.text, \"ax\"\n"
    ".globl trampoline\n"
    "trampoline: ret; int3; nop; nop; nop; .byte 0x0f, 0xb9, 0xcc\n"
    ".popsection");
