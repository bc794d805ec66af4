/*
 * Points an ordinary perf test program in C at a simulated machine. Include it after the system's
 * headers, and put pmusim_retire() where the program does its measured work.
 *
 * syscall(__NR_perf_event_open, ...) then opens an event on pmusim_perf_default(), and read(),
 * ioctl(), mmap(), close() and prctl() follow it there, by name or through syscall(). What is not
 * modelled for an event, such as dup() or poll(), fails with ENOSYS and says so. On other
 * descriptors all these do what they always do.
 * At exit, the violations of pmusim's checks are printed, and any makes the exit status 1.
 */
#ifndef PMUSIM_PERF_REDIRECT_H
#define PMUSIM_PERF_REDIRECT_H

#include <errno.h>
#include <fcntl.h>
#include <pmusim/perf.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* The program knows only errno, which cannot say why pmusim itself refused. */
static inline long pmusim_redirect_explain(long result) {
  const int error = errno;

  if (result == -1 && (error == ENOSYS || error == EIO)) {
    fprintf(stderr, "pmusim: %s\n", pmusim_perf_error());
  }
  errno = error;
  return result;
}

static inline void pmusim_redirect_require(int has_succeeded) {
  if (!has_succeeded) {
    fprintf(stderr, "pmusim: %s\n", pmusim_perf_error());
    exit(2);
  }
}

static inline struct pmusim_perf* pmusim_redirect_machine(void) {
  struct pmusim_perf* machine = pmusim_perf_default();

  pmusim_redirect_require(machine != NULL);
  return machine;
}

/* See pmusim_perf_retire(). */
static inline void pmusim_retire(const char* events, uint64_t count) {
  pmusim_redirect_require(pmusim_perf_retire(pmusim_redirect_machine(), events, count) == 0);
}

/* For the instruction, and like it a segmentation fault where it is not allowed. */
static inline uint64_t pmusim_rdpmc(uint32_t counter) {
  uint64_t value = 0;

  if (pmusim_redirect_explain(pmusim_perf_rdpmc(pmusim_redirect_machine(), counter, &value)) != 0) {
    raise(SIGSEGV);
  }
  return value;
}

static inline uint64_t pmusim_rdtsc(void) {
  uint64_t cycles = 0;

  pmusim_redirect_require(pmusim_perf_time(pmusim_redirect_machine(), &cycles, NULL) == 0);
  return cycles;
}

static inline struct pmusim_perf* pmusim_redirect_owner(int fd) {
  return fd >= 0 ? pmusim_perf_default_for(fd) : NULL;
}

static inline ssize_t pmusim_redirect_read(int fd, void* buffer, size_t size) {
  struct pmusim_perf* machine = pmusim_redirect_owner(fd);

  return machine ? pmusim_redirect_explain(pmusim_perf_read(machine, fd, buffer, size))
                 : read(fd, buffer, size);
}

static inline int pmusim_redirect_ioctl(int fd, unsigned long request, unsigned long argument) {
  struct pmusim_perf* machine = pmusim_redirect_owner(fd);

  return machine ? (int)pmusim_redirect_explain(pmusim_perf_ioctl(machine, fd, request, argument))
                 : ioctl(fd, request, argument);
}

static inline void* pmusim_redirect_mmap(void* address, size_t length, int protection, int flags,
                                         int fd, off_t offset) {
  struct pmusim_perf* machine = flags & MAP_ANONYMOUS ? NULL : pmusim_redirect_owner(fd);

  return machine ? (void*)pmusim_redirect_explain((long)pmusim_perf_mmap(
                       machine, address, length, protection, flags, fd, offset))
                 : mmap(address, length, protection, flags, fd, offset);
}

static inline int pmusim_redirect_close(int fd) {
  struct pmusim_perf* machine = pmusim_redirect_owner(fd);

  return machine ? (int)pmusim_redirect_explain(pmusim_perf_close(machine, fd)) : close(fd);
}

static inline int pmusim_redirect_is_perf_option(int option) {
  return option == PR_TASK_PERF_EVENTS_ENABLE || option == PR_TASK_PERF_EVENTS_DISABLE;
}

static inline int pmusim_redirect_refuse(const char* what) {
  fprintf(stderr, "pmusim: not modelled: %s\n", what);
  errno = ENOSYS;
  return -1;
}

static inline int pmusim_redirect_polls_event(const struct pollfd* entries, nfds_t count) {
  nfds_t index;

  for (index = 0; index < count; index++) {
    if (pmusim_redirect_owner(entries[index].fd)) {
      return 1;
    }
  }
  return 0;
}

static inline int pmusim_redirect_selects_event(int count, const fd_set* set) {
  int fd;

  for (fd = 0; set && fd < count && fd < FD_SETSIZE; fd++) {
    if (FD_ISSET(fd, set) && pmusim_redirect_owner(fd)) {
      return 1;
    }
  }
  return 0;
}

/*
 * What a system call would do to an event that is not modelled, or NULL. The host would take the
 * descriptor for an ordinary file: always ready, and full of zeros.
 */
static inline const char* pmusim_redirect_unmodelled(long number, const long* word) {
  const int is_event = pmusim_redirect_owner((int)word[0]) != NULL;
  const int command = (int)word[1];

  switch (number) {
    case SYS_dup:
      return is_event ? "dup() of an event" : NULL;
    case SYS_dup2:
    case SYS_dup3:
      return is_event || pmusim_redirect_owner((int)word[1]) ? "dup() of or onto an event" : NULL;
    case SYS_fcntl:
      if (is_event && (command == F_DUPFD || command == F_DUPFD_CLOEXEC)) {
        return "dup() of an event";
      }
      return is_event && command == F_SETFL && (word[2] & O_ASYNC) ? "signals from an event" : NULL;
    case SYS_poll:
    case SYS_ppoll:
      return pmusim_redirect_polls_event((const struct pollfd*)word[0], (unsigned int)word[1])
                 ? "poll() on an event"
                 : NULL;
    case SYS_select:
    case SYS_pselect6:
      return pmusim_redirect_selects_event((int)word[0], (const fd_set*)word[1]) ||
                     pmusim_redirect_selects_event((int)word[0], (const fd_set*)word[2]) ||
                     pmusim_redirect_selects_event((int)word[0], (const fd_set*)word[3])
                 ? "select() on an event"
                 : NULL;
    case SYS_epoll_ctl:
      return pmusim_redirect_owner((int)word[2]) ? "epoll on an event" : NULL;
    case SYS_readv:
    case SYS_pread64:
    case SYS_preadv:
    case SYS_preadv2:
      return is_event ? "reading an event other than by read()" : NULL;
    default:
      return NULL;
  }
}

static inline int pmusim_redirect_is_refused(long number, long first, long second, long third,
                                             long fourth) {
  const long word[] = {first, second, third, fourth};
  const char* what = pmusim_redirect_unmodelled(number, word);

  return what && pmusim_redirect_refuse(what);
}

static inline int pmusim_redirect_fcntl(int fd, int command, unsigned long argument) {
  return pmusim_redirect_is_refused(SYS_fcntl, fd, command, (long)argument, 0)
             ? -1
             : fcntl(fd, command, argument);
}

static inline int pmusim_redirect_poll(struct pollfd* entries, nfds_t count, int timeout) {
  return pmusim_redirect_is_refused(SYS_poll, (long)entries, (long)count, 0, 0)
             ? -1
             : poll(entries, count, timeout);
}

static inline int pmusim_redirect_select(int count, fd_set* in, fd_set* out, fd_set* error,
                                         struct timeval* timeout) {
  return pmusim_redirect_is_refused(SYS_select, count, (long)in, (long)out, (long)error)
             ? -1
             : select(count, in, out, error, timeout);
}

static inline int pmusim_redirect_pselect(int count, fd_set* in, fd_set* out, fd_set* error,
                                          const struct timespec* timeout, const sigset_t* mask) {
  return pmusim_redirect_is_refused(SYS_select, count, (long)in, (long)out, (long)error)
             ? -1
             : pselect(count, in, out, error, timeout, mask);
}

static inline int pmusim_redirect_epoll_ctl(int set, int operation, int fd,
                                            struct epoll_event* event) {
  return pmusim_redirect_is_refused(SYS_epoll_ctl, set, operation, fd, 0)
             ? -1
             : epoll_ctl(set, operation, fd, event);
}

static inline int pmusim_redirect_dup(int fd) {
  return pmusim_redirect_is_refused(SYS_dup, fd, 0, 0, 0) ? -1 : dup(fd);
}

static inline int pmusim_redirect_dup2(int fd, int copy) {
  return pmusim_redirect_is_refused(SYS_dup2, fd, copy, 0, 0) ? -1 : dup2(fd, copy);
}

static inline ssize_t pmusim_redirect_readv(int fd, const struct iovec* parts, int count) {
  return pmusim_redirect_is_refused(SYS_readv, fd, 0, 0, 0) ? -1 : readv(fd, parts, count);
}

static inline ssize_t pmusim_redirect_pread(int fd, void* buffer, size_t size, off_t offset) {
  return pmusim_redirect_is_refused(SYS_pread64, fd, 0, 0, 0) ? -1
                                                              : pread(fd, buffer, size, offset);
}

static inline FILE* pmusim_redirect_fdopen(int fd, const char* mode) {
  return pmusim_redirect_is_refused(SYS_readv, fd, 0, 0, 0) ? NULL : fdopen(fd, mode);
}

#ifdef __USE_GNU
static inline int pmusim_redirect_ppoll(struct pollfd* entries, nfds_t count,
                                        const struct timespec* timeout, const sigset_t* mask) {
  return pmusim_redirect_is_refused(SYS_poll, (long)entries, (long)count, 0, 0)
             ? -1
             : ppoll(entries, count, timeout, mask);
}

static inline int pmusim_redirect_dup3(int fd, int copy, int flags) {
  return pmusim_redirect_is_refused(SYS_dup3, fd, copy, 0, 0) ? -1 : dup3(fd, copy, flags);
}
#endif

/* The rest of `path` after `start`, or NULL. */
static inline const char* pmusim_redirect_after(const char* path, const char* start) {
  return path && strncmp(path, start, strlen(start)) == 0 ? path + strlen(start) : NULL;
}

/* A file of a PMU's in sysfs as pmusim_perf_sysfs() names it, or NULL. */
static inline const char* pmusim_redirect_pmu_file(const char* path) {
  const char* rest = pmusim_redirect_after(path, "/sys/devices/");

  if (pmusim_redirect_after(rest, "cpu/") || pmusim_redirect_after(rest, "cpu_") ||
      pmusim_redirect_after(rest, "amd_")) {
    return rest;
  }
  rest = pmusim_redirect_after(path, "/sys/bus/event_source/devices/");
  return rest && strchr(rest, '/') ? rest : NULL;
}

/* Whether the machine answers for this file. Its sysctls can be set only in its description. */
static inline int pmusim_redirect_takes_file(const char* path, int writes) {
  const int is_sysctl = pmusim_redirect_after(path, "/proc/sys/kernel/perf_") != NULL;

  if (is_sysctl && !writes) {
    fprintf(stderr, "pmusim: %s is the host's, not the simulated machine's\n", path);
  }
  return pmusim_redirect_pmu_file(path) || (is_sysctl && writes);
}

/* A pipe that holds the file's text. */
static inline int pmusim_redirect_open_file(const char* path, int writes) {
  char text[4096];
  ssize_t length;
  int ends[2];

  if (writes) {
    return pmusim_redirect_refuse("writing perf's settings in /sys or /proc");
  }
  length = pmusim_redirect_explain(pmusim_perf_sysfs(
      pmusim_redirect_machine(), pmusim_redirect_pmu_file(path), text, sizeof(text)));
  if (length < 0 || pipe(ends) != 0) {
    return -1;
  }
  text[length] = '\n';
  length = write(ends[1], text, (size_t)length + 1);
  close(ends[1]);
  return length > 0 ? ends[0] : (close(ends[0]), -1);
}

static inline int pmusim_redirect_open(const char* path, int flags, unsigned long mode) {
  const int writes = (flags & O_ACCMODE) != O_RDONLY;

  return pmusim_redirect_takes_file(path, writes) ? pmusim_redirect_open_file(path, writes)
                                                  : open(path, flags, (mode_t)mode);
}

static inline FILE* pmusim_redirect_fopen(const char* path, const char* mode) {
  const int writes = strpbrk(mode, "wa+") != NULL;
  int fd;

  if (!pmusim_redirect_takes_file(path, writes)) {
    return fopen(path, mode);
  }
  fd = pmusim_redirect_open_file(path, writes);
  return fd >= 0 ? fdopen(fd, "r") : NULL;
}

static inline long pmusim_redirect_event_open(const long* word) {
  const pid_t pid = (pid_t)word[1];

  return pmusim_redirect_explain(
      pmusim_perf_event_open(pmusim_redirect_machine(), (struct perf_event_attr*)word[0],
                             pid == getpid() || pid == syscall(SYS_gettid) ? 0 : pid, (int)word[2],
                             (int)word[3], (unsigned long)word[4]));
}

/* The macros below pad every call with zeros, so that there is always an argument to take. */
static inline long pmusim_redirect_syscall(long number, ...) {
  long word[6];
  va_list arguments;
  int index;

  va_start(arguments, number);
  for (index = 0; index < 6; index++) {
    word[index] = va_arg(arguments, long);
  }
  va_end(arguments);
  if (number == SYS_perf_event_open) {
    return pmusim_redirect_event_open(word);
  }
  if (number == SYS_prctl && pmusim_redirect_is_perf_option((int)word[0])) {
    return pmusim_redirect_explain(pmusim_perf_prctl(pmusim_redirect_machine(), (int)word[0]));
  }
  if (pmusim_redirect_owner((int)word[number == SYS_mmap ? 4 : 0])) {
    switch (number) {
      case SYS_read:
        return pmusim_redirect_read((int)word[0], (void*)word[1], (size_t)word[2]);
      case SYS_ioctl:
        return pmusim_redirect_ioctl((int)word[0], (unsigned long)word[1], (unsigned long)word[2]);
      case SYS_mmap:
        return (long)pmusim_redirect_mmap((void*)word[0], (size_t)word[1], (int)word[2],
                                          (int)word[3], (int)word[4], (off_t)word[5]);
      case SYS_close:
        return pmusim_redirect_close((int)word[0]);
      default:
        break;
    }
  }
  return pmusim_redirect_is_refused(number, word[0], word[1], word[2], word[3])
             ? -1
             : syscall(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}

/* A cast in a macro would draw a warning where the result is not used. */
static inline int pmusim_redirect_int(long result) {
  return (int)result;
}

__attribute__((destructor)) static void pmusim_redirect_conclude(void) {
  struct pmusim_perf* machine = pmusim_perf_default_for(-1);
  const int count = machine ? pmusim_perf_finish(machine) : 0;
  const char* check;
  const char* message;
  int index;

  if (count == 0) {
    return;
  }
  fflush(NULL);
  if (count < 0) {
    fprintf(stderr, "pmusim: %s\n", pmusim_perf_error());
  }
  for (index = 0; index < count && pmusim_perf_violation(machine, index, &check, &message) == 0;
       index++) {
    fprintf(stderr, "pmusim: %s: %s\n", check, message);
  }
  _exit(1);
}

#define PMUSIM_REDIRECT_THREE(a, b, c, ...) a, b, (unsigned long)(c)

#undef mmap
#undef fcntl
#undef open
#undef fopen
#undef pread
#define syscall(...) pmusim_redirect_syscall(__VA_ARGS__, 0L, 0L, 0L, 0L, 0L, 0L)
#define read(...) pmusim_redirect_read(__VA_ARGS__)
#define ioctl(...) pmusim_redirect_ioctl(PMUSIM_REDIRECT_THREE(__VA_ARGS__, 0, 0))
#define mmap(...) pmusim_redirect_mmap(__VA_ARGS__)
#define close(...) pmusim_redirect_close(__VA_ARGS__)
#define fcntl(...) pmusim_redirect_fcntl(PMUSIM_REDIRECT_THREE(__VA_ARGS__, 0, 0))
#define prctl(...) pmusim_redirect_int(syscall(SYS_prctl, __VA_ARGS__))
#define open(...) pmusim_redirect_open(PMUSIM_REDIRECT_THREE(__VA_ARGS__, 0, 0))
#define fopen(...) pmusim_redirect_fopen(__VA_ARGS__)
#define poll(...) pmusim_redirect_poll(__VA_ARGS__)
#define select(...) pmusim_redirect_select(__VA_ARGS__)
#define pselect(...) pmusim_redirect_pselect(__VA_ARGS__)
#define epoll_ctl(...) pmusim_redirect_epoll_ctl(__VA_ARGS__)
#define dup(...) pmusim_redirect_dup(__VA_ARGS__)
#define dup2(...) pmusim_redirect_dup2(__VA_ARGS__)
#define readv(...) pmusim_redirect_readv(__VA_ARGS__)
#define pread(...) pmusim_redirect_pread(__VA_ARGS__)
#define fdopen(...) pmusim_redirect_fdopen(__VA_ARGS__)
#ifdef __USE_GNU
#define ppoll(...) pmusim_redirect_ppoll(__VA_ARGS__)
#define dup3(...) pmusim_redirect_dup3(__VA_ARGS__)
#endif

#undef __rdpmc
#undef __rdtsc
#define __rdpmc(counter) pmusim_rdpmc(counter)
#define __rdtsc() pmusim_rdtsc()

#endif
