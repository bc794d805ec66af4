#ifndef ACCESSORS_H
#define ACCESSORS_H

/* The tests learn where an anchor stands from the value that this has there. */
extern volatile long stage;

#define INLINED static inline __attribute__((always_inline))
#define CALLED __attribute__((noinline))

INLINED unsigned long read_counter(unsigned index) {
  unsigned low, high;
  asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index) : "memory");
  return low | (unsigned long)high << 32;
}

INLINED unsigned long read_register(unsigned msr) {
  unsigned low, high;
  asm volatile("rdmsr" : "=a"(low), "=d"(high) : "c"(msr) : "memory");
  return low | (unsigned long)high << 32;
}

INLINED void write_register(unsigned msr, unsigned long value) {
  asm volatile("wrmsr" : : "c"(msr), "a"((unsigned)value), "d"(value >> 32) : "memory");
}

INLINED long read_once(const volatile long* word) {
  return *word;
}

void service(void);
void other_service(void);
void __SCT__hook(void);
void amd_update(void);

#endif
