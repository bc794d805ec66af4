/*
 * Runs a generated program on a simulated machine. The linker's --wrap sends its calls here, and
 * none is passed on to the host: the test refuses a program that imports any other way to a file or
 * a system call. SHIM_MACHINE holds the keys of the machine's description, and SHIM_CPUS a number.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <pmusim/perf.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

typedef unsigned long long u64;

enum { kTasks = 40, kFirstPid = 1000, kFile = 1 << 20, kSettings = 16 };

static struct pmusim_perf* machine;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int thread_count;
static int task_on[CPU_SETSIZE];
static __thread int own_task, own_cpu;
static __thread char open_file[256];
static struct { char file[256], value[64]; } settings[kSettings];

static void die(const char* what) {
  fprintf(stderr, "shim: %s: %s\n", what, pmusim_perf_error());
  _Exit(99);
}

__attribute__((format(printf, 1, 2))) static int step(const char* format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return pmusim_perf_step(machine, text);
}

__attribute__((constructor)) static void boot(void) {
  char text[2048];
  int length = snprintf(text, sizeof text, "{%s, tasks: [t0", getenv("SHIM_MACHINE"));
  for (int task = 1; task < kTasks; task++) {
    length += snprintf(text + length, sizeof text - length, ", t%d", task);
  }
  snprintf(text + length, sizeof text - length, "]}");
  machine = pmusim_perf_create(text);
  /* From now on, steps can name these events. */
  if (!machine || pmusim_perf_retire(machine, "instructions,branches,page-faults", 1) < 0) {
    die("boot");
  }
  memset(task_on + 1, -1, sizeof task_on - sizeof task_on[0]);
}

/* Threads take turns, and each is switched in on its CPU first. */
static void enter(void) {
  pthread_mutex_lock(&lock);
  if (task_on[own_cpu] != own_task && step("{switch: t%d, cpu: %d}", own_task, own_cpu) == 0) {
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
      task_on[cpu] = cpu == own_cpu ? own_task : task_on[cpu] == own_task ? -1 : task_on[cpu];
    }
  }
}

static long leave(long result) {
  if (result == -1 && errno == EIO) {
    die("the machine has stopped");
  }
  pthread_mutex_unlock(&lock);
  return result;
}

#define ON_MACHINE(call) (enter(), leave((long)(call)))

long __wrap_syscall(long number, struct perf_event_attr* attr, int pid, int cpu, int group,
                    unsigned long flags) {
  if (number == SYS_gettid) {
    own_task = __atomic_fetch_add(&thread_count, 1, __ATOMIC_SEQ_CST);
    return kFirstPid + own_task;
  }
  if (number != SYS_perf_event_open) {
    die("an unknown system call");
  }
  return ON_MACHINE(pmusim_perf_event_open(machine, attr, pid, cpu, group, flags));
}

int __wrap_ioctl(int fd, unsigned long request, unsigned long argument) {
  return ON_MACHINE(pmusim_perf_ioctl(machine, fd, request, argument));
}

void* __wrap_mmap(void* address, size_t size, int protection, int flags, int fd, off_t offset) {
  return (void*)ON_MACHINE(pmusim_perf_mmap(machine, address, size, protection, flags, fd, offset));
}

int __wrap_close(int fd) {
  return fd == kFile ? 0 : ON_MACHINE(pmusim_perf_close(machine, fd));
}

/* ---- Files. A thread has one open at a time. */

static const char* after(const char* prefix) {
  return strncmp(open_file, prefix, strlen(prefix)) == 0 ? open_file + strlen(prefix) : NULL;
}

/* The library cannot read a sysctl or a CPU's state, so they are kept here. */
static char* kept_value(void) {
  int index = 0;
  while (settings[index].file[0] && strcmp(settings[index].file, open_file) != 0) {
    if (++index == kSettings) {
      die("too many settings");
    }
  }
  if (!settings[index].file[0]) {
    strcpy(settings[index].file, open_file);
    strcpy(settings[index].value, strstr(open_file, "sample_rate") ? "100000"
                                  : strstr(open_file, "tainted")   ? "0"
                                                                   : "1");
  }
  return settings[index].value;
}

int __wrap_open(const char* file, int flags) {
  (void)flags;
  snprintf(open_file, sizeof open_file, "%s", file);
  return kFile;
}

ssize_t __wrap_read(int fd, void* buffer, size_t size) {
  const char* name = after("/sys/bus/event_source/devices/");
  return ON_MACHINE(fd != kFile ? pmusim_perf_read(machine, fd, buffer, size)
                    : name      ? pmusim_perf_sysfs(machine, name, buffer, size)
                                : snprintf(buffer, size, "%s", kept_value()));
}

ssize_t __wrap_write(int fd, const char* text, size_t size) {
  const char* pmu_file = after("/sys/bus/event_source/devices/");
  const char* cpu = after("/sys/devices/system/cpu/cpu");
  if (fd != kFile) {
    die("a write to what is no setting");
  }
  printf("shim: %s = %s\n", open_file, text);
  enter();
  snprintf(kept_value(), sizeof settings[0].value, "%s", text);
  if (cpu) {
    task_on[atoi(cpu)] = -1;
  }
  const int result = cpu        ? step("%s: %d", *text == '1' ? "online" : "offline", atoi(cpu))
                     : pmu_file ? step("set: {sysfs.%s: %s}", pmu_file, text)
                                : step("set: {sysctl.%s: %s}", after("/proc/sys/kernel/"), text);
  return leave(result < 0 ? -1 : (long)size);
}

/* ---- CPUs and time */

int __wrap_sched_getaffinity(pid_t pid, size_t size, cpu_set_t* set) {
  (void)pid;
  CPU_ZERO_S(size, set);
  for (int cpu = 0; cpu < atoi(getenv("SHIM_CPUS")); cpu++) {
    CPU_SET(cpu, set);
  }
  return 0;
}

int __wrap_sched_setaffinity(pid_t pid, size_t size, const cpu_set_t* set) {
  (void)pid;
  for (own_cpu = 0; !CPU_ISSET_S(own_cpu, size, set);) {
    own_cpu++;
  }
  return ON_MACHINE(0);
}

int __wrap_clock_gettime(clockid_t clock, struct timespec* now) {
  uint64_t nanoseconds = 0;
  (void)clock;
  ON_MACHINE(pmusim_perf_time(machine, NULL, &nanoseconds));
  *now = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
  return 0;
}

int __wrap_clock_getres(clockid_t clock, struct timespec* tick) {
  (void)clock;
  *tick = (struct timespec){0, 1000000};
  return 0;
}

/* ---- What SIMULATED_PROCESSOR leaves out of the program */

void spin(u64 turns) {
  if (turns &&
      ON_MACHINE(step("{run: {cycles: %llu, rates: {instructions: 4, branches: 1}}, cpu: %d}",
                      turns, own_cpu)) < 0) {
    die("spin");
  }
}

void mispredict(u64 times) {
  spin(2 * times);
}

void cause_faults(u64 faults) {
  if (ON_MACHINE(step("{count: {page-faults: %llu}, cpu: %d}", faults, own_cpu)) < 0) {
    die("faults");
  }
}

u64 read_counter(unsigned int number) {
  uint64_t value = 0;
  if (ON_MACHINE(pmusim_perf_rdpmc(machine, number, &value)) < 0) {
    die("RDPMC");
  }
  return value;
}

bool is_vendor(const char* name) {
  return (strstr(getenv("SHIM_MACHINE"), "zen") != NULL) == (strcmp(name, "AMD") == 0);
}
