/* usage: redirected [STEP [rdpmc]]. Tries what <pmusim/perf_redirect.h> must leave alone or refuse.
 */
#include <linux/perf_event.h>
#include <pmusim/perf_redirect.h>
#include <sys/wait.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s\n", #condition), exit(3)))

static void use_ordinary_files(void) {
  int ends[2];
  int waiting = 0;
  char letter = 0;

  CHECK(pipe(ends) == 0 && syscall(SYS_write, ends[1], "x", 1L) == 1);
  struct pollfd entry = {ends[0], POLLIN, 0};
  CHECK(poll(&entry, 1, 0) == 1);
  CHECK(ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 1);
  CHECK(read(ends[0], &letter, 1) == 1 && letter == 'x');
  CHECK(close(ends[0]) == 0 && fcntl(ends[0], F_GETFD) == -1);
  CHECK(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
  CHECK(syscall(SYS_getpid) == getpid());
}

static void try_what_the_host_must_not_answer(int fd, struct perf_event_attr* attr) {
  struct epoll_event wanted = {.events = EPOLLIN};
  FILE* file = fopen("/sys/bus/event_source/devices/cpu/caps/pmu_name", "r");
  char name[16] = "";
  uint64_t count = 1;
  fd_set set;

  CHECK(file && fgets(name, sizeof(name), file) && strcmp(name, "skylake\n") == 0);
  CHECK(syscall(SYS_perf_event_open, attr, 0, -1, -1, 1UL << 32) == -1 && errno == EINVAL);
  CHECK(dup(fd) == -1 && errno == ENOSYS);
  CHECK(fcntl(fd, F_DUPFD, 0) == -1 && syscall(SYS_dup2, fd, 99) == -1);
  CHECK(pread(fd, &count, sizeof(count), 0) == -1 && errno == ENOSYS);
  CHECK(epoll_ctl(epoll_create1(0), EPOLL_CTL_ADD, fd, &wanted) == -1 && errno == ENOSYS);
  FD_ZERO(&set);
  FD_SET(fd, &set);
  CHECK(select(fd + 1, &set, NULL, NULL, NULL) == -1 && errno == ENOSYS);
  prctl(PR_TASK_PERF_EVENTS_DISABLE);
  pmusim_retire("branches", 7);
  CHECK(syscall(SYS_prctl, PR_TASK_PERF_EVENTS_ENABLE) == 0 && prctl(PR_GET_DUMPABLE) >= 0);
  CHECK(syscall(SYS_read, fd, &count, sizeof(count)) == sizeof(count) && count == 0);
}

static void exit_in_a_child(int fd) {
  int status = -1;

  if (fork() == 0) {
    exit(close(fd));
  }
  CHECK(wait(&status) > 0 && status == 0);
}

int main(int argc, char** argv) {
  struct perf_event_attr attr = {.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS, .exclude_kernel = 1};
  const int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
  struct pollfd entry = {fd, POLLIN, 0};
  const uint64_t start = __rdtsc();
  uint64_t count = 0;

  CHECK(fd >= 0);
  use_ordinary_files();
  exit_in_a_child(fd);
  try_what_the_host_must_not_answer(fd, &attr);
  CHECK(fcntl(fd, F_SETFL, O_RDWR | O_ASYNC) == -1 && errno == ENOSYS);
  CHECK(poll(&entry, 1, 0) == -1 && errno == ENOSYS);
  pmusim_retire("branches", 500);
  CHECK(__rdtsc() - start >= 500);
  CHECK(read(fd, &count, sizeof(count)) == sizeof(count) && count == 500);
  if (argc > 1) {
    CHECK(pmusim_perf_step(pmusim_perf_default(), argv[1]) == 0);
    pmusim_retire("branches", 500);
  }
  if (argc > 2) {
    __rdpmc(0); /* with no mapping */
  }
  puts("all is as expected");
  return 0;
}
