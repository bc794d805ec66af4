/* Driver code for the image tests. */
#include "pmusim_runtime.h"

typedef unsigned long u64;

void* memcpy(void* to, const void* from, u64 size);
void* memmove(void* to, const void* from, u64 size);
void* memset(void* to, int byte, u64 size);
int memcmp(const void* a, const void* b, u64 size);
u64 service_store(volatile u64* to, u64 value);
u64 missing_function(void);
extern u64 missing_array[], missing_percpu;
extern u64 missing_weak(void) __attribute__((weak));

__attribute__((aligned(4096))) volatile u64 words[2048];
__attribute__((section(".data..percpu"))) u64 percpu_word;
const u64 constant = 7;

u64 combine(u64 a, u64 b, u64 c, u64 d) {
  return a + 10 * b + 100 * c + 1000 * d;
}
__attribute__((noipa)) u64 load(volatile u64* from) {
  return *from;
}
void store(volatile u64* to, u64 value) {
  *to = value;
}
u64 call(u64 (*function)(u64), u64 argument) {
  return function(argument) + 1;
}
u64 call_twice_removed(u64 (*function)(u64), u64 argument) {
  u64 (*volatile middle)(u64(*)(u64), u64) = call;
  return middle(function, argument) + 1;
}
u64 ask_host(void) {
  return pmusim_host_call(1, 2, 3, 4, 5) + 1;
}
u64 through_service(volatile u64* to, u64 value) {
  return service_store(to, value);
}
u64 choose(u64 which) {
  if (which) {
    words[0] = 1;
    return 1;
  }
  return load(&words[1]) + 2;
}

void three_accesses(void) {
  words[2] = words[0] + words[1];
}

u64 copy(void* to, const void* from, u64 size) {
  return (u64)memcpy(to, from, size);
}
u64 move(void* to, const void* from, u64 size) {
  return (u64)memmove(to, from, size);
}
u64 fill(void* to, int byte, u64 size) {
  return (u64)memset(to, byte, size);
}
long compare(const void* a, const void* b, u64 size) {
  return memcmp(a, b, size);
}
void fill_words(void* to, u64 value, u64 count) {
  asm volatile("rep; stosq" : "+D"(to), "+c"(count) : "a"(value) : "memory");
}
void set_bit(void* base, long bit) {
  asm volatile("lock; btsq %1, (%0)" : : "r"(base), "r"(bit) : "memory");
}

/* Returns the arithmetic flags of a + b as they are after a hook, a point and a trap. */
u64 flags_across_hooks(u64 a, u64 b) {
  u64 flags;
  asm volatile("add %2, %1; movq $1, words(%%rip); call pmusim_point; pause; pushf; pop %0"
               : "=r"(flags), "+r"(a)
               : "r"(b)
               : "memory");
  return flags & 0x8d5;
}

u64 add_percpu(u64 amount) {
  asm volatile("xaddq %0, %%gs:percpu_word(%%rip)" : "+r"(amount) : : "memory");
  return amount;
}

u64 save_disable_restore(void) {
  u64 before, during;
  asm volatile("pushf; pop %0; cli; pushf; pop %1; pause; push %0; popf"
               : "=&r"(before), "=&r"(during));
  return (before & 0x200) | (during & 0x200) >> 1;
}
void enable(void) {
  asm volatile("sti");
}

u64 privileged(unsigned msr) {
  unsigned low, high;
  asm volatile("rdmsr" : "=a"(low), "=d"(high) : "c"(msr));
  asm volatile("wrmsr; ds wrmsr; .byte 0x0f,0x01,0xc6" : : "a"(low + 1), "d"(high), "c"(msr));
  asm volatile("rdpmc; cpuid; rdtsc; rdtscp; pause; rep; nop; ud2; .byte 0x0f, 0x0b; .byte 0xd6"
               :
               :
               : "rax", "rbx", "rcx", "rdx");
  return (u64)high << 32 | low;
}

u64 guarded_wrmsr(void) {
  u64 failed = 1;
  asm volatile(
      "1: wrmsr; xor %0, %0\n2:\n"
      ".pushsection __ex_table, \"a\"; .long 1b - ., 2b - .; .popsection"
      : "+r"(failed));
  return failed;
}

u64 nmi_entry(void) {
  u64 cr2 = 1, dr7 = 1;
  unsigned char reason = 1;
  asm volatile("mov %%cr2, %0; mov %0, %%cr2; mov %%db7, %1; mov %1, %%db7; verw words(%%rip)"
               : "+r"(cr2), "+r"(dr7));
  asm volatile("outb %0, $0x70; inb $0x61, %0" : "+a"(reason));
  return cr2 + dr7 + reason;
}

void halt(void) {
  asm volatile("hlt");
}
void read_cr3(void) {
  asm volatile("mov %%cr3, %%rax" : : : "rax");
}
void breakpoint(void) {
  asm volatile("int3");
}
u64 divide(u64 a, u64 b) {
  return a / b;
}
u64 recurse(u64 depth) {
  u64 (*volatile self)(u64) = recurse;
  return depth ? self(depth - 1) + 1 : 0;
}
void spin(void) {
  for (;;) {
  }
}

u64 call_missing(void) {
  return missing_function() + 1;
}
u64 load_missing(void) {
  return missing_array[100];
}
void touch_missing_percpu(void) {
  asm volatile("incq %gs:missing_percpu(%rip)");
}
u64 address_of_weak(void) {
  return (u64)missing_weak;
}
