/*
 * perf's system calls on a simulated machine, where the real Linux driver runs on pmusim's model
 * of the hardware. See libraries.md in pmusim's manual.
 *
 * A function that fails returns -1, NULL or MAP_FAILED, sets errno, and leaves a message for
 * pmusim_perf_error(). The errno is the simulated kernel's own, or one of these:
 *
 *   EINVAL   a description, an event's name or a step is wrong
 *   ENOEXEC  the kernel cannot be had or does not build, or pmusim's server does not start
 *   ENOSYS   pmusim does not model what was asked for
 *   EIO      the machine has stopped: its driver crashed or hung, or it has been finished
 *
 * Each machine is a child process, so the library takes over no signal, timer or address of the
 * caller's. Threads may share a machine; their calls take turns. A forked child cannot use it.
 */
#ifndef PMUSIM_PERF_H
#define PMUSIM_PERF_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct perf_event_attr;
struct pmusim_perf;

/* Of this thread's latest failure. It lasts until the next. */
const char* pmusim_perf_error(void);

/*
 * Boots a machine. `description` is a CPU's name, or YAML with the keys cpu, cpus, kernel, patch,
 * hardware, sysctl, tasks and cgroups of a scenario, and trace: "{cpu: zen4, cpus: 2, patch:
 * fix.diff}". If the kernel has to be fetched or built first, progress goes to standard error.
 */
struct pmusim_perf* pmusim_perf_create(const char* description);
/* Closes its descriptors too. Mappings stay, and no longer change. Takes NULL. */
void pmusim_perf_destroy(struct pmusim_perf* machine);

/*
 * The system calls. The caller, which pid 0 stands for, is at first the machine's first task. A
 * descriptor is a real one, so it is never the number of an open file. Unmap with the ordinary
 * munmap().
 */
int pmusim_perf_event_open(struct pmusim_perf* machine, struct perf_event_attr* attr, pid_t pid,
                           int cpu, int group_fd, unsigned long flags);
ssize_t pmusim_perf_read(struct pmusim_perf* machine, int fd, void* buffer, size_t size);
int pmusim_perf_ioctl(struct pmusim_perf* machine, int fd, unsigned long request, ...);
void* pmusim_perf_mmap(struct pmusim_perf* machine, void* address, size_t length, int protection,
                       int flags, int fd, off_t offset);
int pmusim_perf_close(struct pmusim_perf* machine, int fd);
/* PR_TASK_PERF_EVENTS_ENABLE or _DISABLE: switches all events that the task has opened. */
int pmusim_perf_prctl(struct pmusim_perf* machine, int option);

/* poll() with no wait. Returns POLLIN, POLLHUP and so on, as they would be in `revents`. */
int pmusim_perf_poll(struct pmusim_perf* machine, int fd);
/* Unmaps the calling task's latest mapping of the event, in the machine and in this program. */
int pmusim_perf_munmap(struct pmusim_perf* machine, int fd, void* address, size_t length);

/* The calling task makes a child process, or a thread. Returns its pid, by which steps name it. */
pid_t pmusim_perf_fork(struct pmusim_perf* machine, int is_thread);
/* Switches to that task on that CPU, or -1 for its last. It makes the calls and work from now on.
 */
int pmusim_perf_become(struct pmusim_perf* machine, pid_t pid, int cpu);

/* RDPMC in user mode. Fails with EPERM where the instruction would fault. */
int pmusim_perf_rdpmc(struct pmusim_perf* machine, uint32_t counter, uint64_t* value);
/* A file of perf's in sysfs, such as "cpu/type", without its last newline. Returns its length. */
ssize_t pmusim_perf_sysfs(struct pmusim_perf* machine, const char* path, char* text, size_t size);

/*
 * Works for `count` cycles, with one occurrence in each of every event in `events`, which is in
 * perf's syntax: "instructions,branches", "r81d0". Ticks, timers and NMIs come when they are due.
 * Nothing counts and no time passes between calls.
 */
int pmusim_perf_retire(struct pmusim_perf* machine, const char* events, uint64_t count);
/* Sleeps through so many timer ticks, which are 1 ms apart. */
int pmusim_perf_tick(struct pmusim_perf* machine, uint64_t ticks);
/* A scenario's step or list of steps, where descriptor 3 is the event fd3: "overflow: fd3". */
int pmusim_perf_step(struct pmusim_perf* machine, const char* steps);

/* The time since power-on. The cycles are what RDTSC would give. Either pointer may be NULL. */
int pmusim_perf_time(struct pmusim_perf* machine, uint64_t* cycles, uint64_t* nanoseconds);
/* What the event's count should be, by the model and not the driver. */
int pmusim_perf_truth(struct pmusim_perf* machine, int fd, uint64_t* count);

/* Ends the run: disables, checks and closes what is open. Returns the number of violations. */
int pmusim_perf_finish(struct pmusim_perf* machine);
/* How many violations pmusim's checks have found so far. */
int pmusim_perf_violations(struct pmusim_perf* machine);
/* The check's name and the story of one, counting from 0. They last as long as the machine. */
int pmusim_perf_violation(struct pmusim_perf* machine, int index, const char** check,
                          const char** message);

/*
 * The machine behind <pmusim/perf_redirect.h>. The first call creates it from the description in
 * the environment variable PMUSIM_MACHINE, or else as "skylake-x". It is not to be destroyed.
 */
struct pmusim_perf* pmusim_perf_default(void);
/* That machine if it exists, and `fd` is one of its events or -1; else NULL. Keeps errno. */
struct pmusim_perf* pmusim_perf_default_for(int fd);

#ifdef __cplusplus
}
#endif

#endif
