/* A user program: reads a count without a system call, by the protocol of perf_event_open(2). */
#include <linux/perf_event.h>

#include "services.h"

/* Each load from the page is an interrupt point, as it would be in code under test. */
#define LOAD(field) (pmusim_point(), READ_ONCE(field))

static s64 read_counter(u32 number, unsigned int width) {
  u32 low, high;

  asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number));
  return sign_extend64((u64)high << 32 | low, width - 1);
}

/* With `cpu_field`, the offset of a page field, the reader insists that it holds its own CPU. */
long pmusim_read_user_page(const void* address, unsigned long* count, long cpu_field, long cpu) {
  const struct perf_event_mmap_page* page = address;
  bool is_readable;
  u32 sequence;

  do {
    u32 index;

    sequence = LOAD(page->lock);
    index = LOAD(page->index);
    *count = LOAD(page->offset);
    is_readable = index && page->cap_user_rdpmc &&
                  (cpu_field < 0 || LOAD(*(const u32*)(address + cpu_field)) == cpu);
    if (is_readable) {
      *count += read_counter(index - 1, LOAD(page->pmc_width));
    }
  } while (LOAD(page->lock) != sequence);
  return is_readable;
}
