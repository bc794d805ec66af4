/*
 * Points an ordinary perf test program in C at a simulated machine. Include it after the system's
 * headers, and put pmusim_retire() where the program does its measured work.
 *
 * syscall(__NR_perf_event_open, ...) then opens an event on pmusim_perf_default(), and read(),
 * ioctl(), mmap() and close() follow it there. On other descriptors they do what they always do.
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
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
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

/* The macros below pad every call with zeros, so that there is always an argument to take. */
static inline long pmusim_redirect_syscall(long number, ...) {
  long word[6];
  va_list arguments;
  int index;
  pid_t pid;

  va_start(arguments, number);
  for (index = 0; index < 6; index++) {
    word[index] = va_arg(arguments, long);
  }
  va_end(arguments);
  if (number != SYS_perf_event_open) {
    return syscall(number, word[0], word[1], word[2], word[3], word[4], word[5]);
  }
  pid = (pid_t)word[1];
  pid = pid == getpid() || pid == syscall(SYS_gettid) ? 0 : pid;
  /* A literal 0 for the flags is an int, whose upper half on the stack is undefined. */
  return pmusim_redirect_explain(
      pmusim_perf_event_open(pmusim_redirect_machine(), (struct perf_event_attr*)word[0], pid,
                             (int)word[2], (int)word[3], (unsigned int)word[4]));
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
  struct pmusim_perf* machine = pmusim_redirect_owner(fd);

  return machine ? (void*)pmusim_redirect_explain((long)pmusim_perf_mmap(
                       machine, address, length, protection, flags, fd, offset))
                 : mmap(address, length, protection, flags, fd, offset);
}

static inline int pmusim_redirect_close(int fd) {
  struct pmusim_perf* machine = pmusim_redirect_owner(fd);

  return machine ? (int)pmusim_redirect_explain(pmusim_perf_close(machine, fd)) : close(fd);
}

static inline int pmusim_redirect_refuse(const char* what) {
  fprintf(stderr, "pmusim: not modelled: %s\n", what);
  errno = ENOSYS;
  return -1;
}

static inline int pmusim_redirect_fcntl(int fd, int command, unsigned long argument) {
  return command == F_SETFL && (argument & O_ASYNC) && pmusim_redirect_owner(fd)
             ? pmusim_redirect_refuse("signals from an event")
             : fcntl(fd, command, argument);
}

static inline int pmusim_redirect_poll(struct pollfd* entries, nfds_t count, int timeout) {
  nfds_t index;

  for (index = 0; index < count; index++) {
    if (pmusim_redirect_owner(entries[index].fd)) {
      return pmusim_redirect_refuse("poll() on an event");
    }
  }
  return poll(entries, count, timeout);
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
#define syscall(...) pmusim_redirect_syscall(__VA_ARGS__, 0L, 0L, 0L, 0L, 0L, 0L)
#define read(...) pmusim_redirect_read(__VA_ARGS__)
#define ioctl(...) pmusim_redirect_ioctl(PMUSIM_REDIRECT_THREE(__VA_ARGS__, 0, 0))
#define mmap(...) pmusim_redirect_mmap(__VA_ARGS__)
#define close(...) pmusim_redirect_close(__VA_ARGS__)
#define fcntl(...) pmusim_redirect_fcntl(PMUSIM_REDIRECT_THREE(__VA_ARGS__, 0, 0))
#define poll(...) pmusim_redirect_poll(__VA_ARGS__)

#undef __rdpmc
#undef __rdtsc
#define __rdpmc(counter) pmusim_rdpmc(counter)
#define __rdtsc() pmusim_rdtsc()

#endif
