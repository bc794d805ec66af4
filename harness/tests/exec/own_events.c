/* A test of the kind that driver developers write. It prints what it sees. Only for pmusim exec. */
#include <cpuid.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

static volatile sig_atomic_t signals;

static void count_signal(int number) {
  signals += number == SIGIO;
}

/* Each round is one branch. */
static void* spin(void* unused) {
  long rounds = 100000;

  __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds));
  return unused;
}

static int open_branches(struct perf_event_attr attr) {
  attr.size = sizeof(attr);
  attr.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
  attr.exclude_kernel = 1;
  return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

static void read_in_user_mode(void) {
  const int fd = open_branches((struct perf_event_attr){0});
  const struct perf_event_mmap_page* page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);
  const int counter = (int)page->index - 1;
  const unsigned long long before = __rdpmc(counter);

  spin(NULL);
  printf("rdpmc %llu thousand\n", (__rdpmc(counter) - before) / 1000);
}

static void follow_threads(void) {
  const int fd = open_branches((struct perf_event_attr){.inherit = 1});
  unsigned long long count = 0;
  pthread_t threads[3];

  for (int i = 0; i < 3; i++) {
    pthread_create(&threads[i], NULL, spin, NULL);
  }
  for (int i = 0; i < 3; i++) {
    pthread_join(threads[i], NULL);
  }
  if (read(fd, &count, sizeof(count)) > 0) {
    printf("threads %llu hundred thousand\n", count / 100000);
  }
}

static void take_signals(void) {
  const int fd = open_branches((struct perf_event_attr){.sample_period = 1000, .disabled = 1});

  signal(SIGIO, count_signal);
  fcntl(fd, F_SETFL, O_ASYNC);
  fcntl(fd, F_SETOWN, getpid());
  ioctl(fd, PERF_EVENT_IOC_REFRESH, 7);
  spin(NULL);
  printf("signals %d\n", signals);
}

static void look_at_machine(void) {
  unsigned int words[4] = {0};
  struct timespec times[2];

  __get_cpuid(0, &words[3], &words[0], &words[2], &words[1]);
  clock_gettime(CLOCK_MONOTONIC, &times[0]);
  sleep(100);
  clock_gettime(CLOCK_MONOTONIC, &times[1]);
  printf("%.12s, %ld CPUs, pid %d, slept %ld s\n", (const char*)words,
         sysconf(_SC_NPROCESSORS_ONLN), getpid(), times[1].tv_sec - times[0].tv_sec);
}

int main(void) {
  look_at_machine();
  read_in_user_mode();
  follow_threads();
  take_signals();
  return 0;
}
