/*
 * An ordinary perf test: does the mapped page, with RDPMC, give the same count as read()? It needs
 * only the two changes marked "pmusim" to run on a simulated machine.
 */
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <x86gprintrin.h>

/* pmusim: one more header, after the system's. */
#include <pmusim/perf_redirect.h>

static void million_instructions(void) {
  pmusim_retire("instructions", 1000000); /* pmusim: in place of a loop */
}

static uint64_t read_page(const volatile struct perf_event_mmap_page* page) {
  uint32_t sequence;
  uint64_t count;

  do {
    sequence = page->lock;
    count = page->offset;
    if (page->cap_user_rdpmc && page->index != 0) {
      const int unused_bits = 64 - page->pmc_width;

      count += (int64_t)(__rdpmc(page->index - 1) << unused_bits) >> unused_bits;
    }
  } while (page->lock != sequence);
  return count;
}

int main(void) {
  struct perf_event_attr attr = {.size = sizeof(attr),
                                 .type = PERF_TYPE_HARDWARE,
                                 .config = PERF_COUNT_HW_INSTRUCTIONS,
                                 .exclude_kernel = 1,
                                 .disabled = 1};
  const int fd = syscall(__NR_perf_event_open, &attr, getpid(), -1, -1, 0);
  if (fd < 0) {
    perror("perf_event_open");
    return 1;
  }
  const struct perf_event_mmap_page* page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
  if (page == MAP_FAILED) {
    perror("mmap");
    return 1;
  }

  ioctl(fd, PERF_EVENT_IOC_ENABLE);
  million_instructions();
  const uint64_t from_page = read_page(page);
  ioctl(fd, PERF_EVENT_IOC_DISABLE);

  uint64_t from_read = 0;
  if (read(fd, &from_read, sizeof(from_read)) != sizeof(from_read)) {
    perror("read");
    return 1;
  }
  close(fd);
  printf("rdpmc %lu, read %lu\n", from_page, from_read);
  return from_page > from_read || from_read - from_page > 10000;
}
