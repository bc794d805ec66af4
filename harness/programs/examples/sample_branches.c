/* Samples every thousandth branch on a machine of the caller's choice, through <pmusim/perf.h>. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <pmusim/perf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, DATA_PAGES = 4 };

static void require(int has_succeeded) {
  if (!has_succeeded) {
    fprintf(stderr, "%s\n", pmusim_perf_error());
    exit(2);
  }
}

static int drain_samples(struct perf_event_mmap_page* page) {
  const char* data = (const char*)page + page->data_offset;
  int samples = 0;

  while (page->data_tail < page->data_head) {
    const struct perf_event_header* record =
        (const void*)(data + page->data_tail % page->data_size);

    samples += record->type == PERF_RECORD_SAMPLE;
    page->data_tail += record->size;
  }
  return samples;
}

static int report_violations(struct pmusim_perf* machine) {
  const int count = pmusim_perf_finish(machine);
  const char* check;
  const char* message;

  require(count >= 0);
  for (int index = 0; index < count; index++) {
    require(pmusim_perf_violation(machine, index, &check, &message) == 0);
    printf("%s: %s\n", check, message);
  }
  return count;
}

int main(int argc, char** argv) {
  struct perf_event_attr attr = {.size = sizeof(attr),
                                 .type = PERF_TYPE_HARDWARE,
                                 .config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
                                 .sample_period = 1000,
                                 .sample_type = PERF_SAMPLE_IP,
                                 .exclude_kernel = 1,
                                 .disabled = 1};
  struct pmusim_perf* machine = pmusim_perf_create(argc > 1 ? argv[1] : "skylake-x");
  require(machine != NULL);

  const int fd = pmusim_perf_event_open(machine, &attr, 0, -1, -1, 0);
  require(fd >= 0);
  struct perf_event_mmap_page* page = pmusim_perf_mmap(machine, NULL, (1 + DATA_PAGES) * PAGE_BYTES,
                                                       PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  require(page != MAP_FAILED);

  require(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_ENABLE, 0) == 0);
  require(pmusim_perf_retire(machine, "branches", 12345) == 0);
  require(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_DISABLE, 0) == 0);

  uint64_t count;
  uint64_t truth;
  require(pmusim_perf_read(machine, fd, &count, sizeof(count)) == sizeof(count));
  require(pmusim_perf_truth(machine, fd, &truth) == 0);
  printf("count %" PRIu64 ", truth %" PRIu64 ", %d samples\n", count, truth, drain_samples(page));

  const int violations = report_violations(machine);
  pmusim_perf_destroy(machine);
  return violations != 0;
}
