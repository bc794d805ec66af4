/* What comes between the last close and the search for leaks. None of it takes time. */
#include <linux/jiffies.h>
#include <linux/mm.h>
#include <linux/perf_event.h>

#include "services.h"

/* Work that queues itself again must not keep the run from ending. */
#define ROUNDS_OF_DELAYED_WORK 4

/* The machine finds these by their names. */
long pmusim_task_is_held(long pid);
long pmusim_exit_task(long pid);
long pmusim_run_deferred_work(void);
const char* pmusim_unreturned(void);
long pmusim_cpu_with_timer(long first);
long pmusim_flush_timers(void);

const unsigned long pmusim_struct_page_size = sizeof(struct page);

/* A task's perf context holds a reference to it, and stays until it exits. */
long pmusim_task_is_held(long pid) {
  struct task_struct* task = task_with_pid(pid);

  return task && (refcount_read(&task->usage) > 1 || task->task_works);
}

/* With no event left there is nothing to switch, so the task just takes this CPU's place. */
long pmusim_exit_task(long pid) {
  const unsigned int cpu = smp_processor_id();
  struct task_struct* running = per_cpu(PERCPU_TASK, cpu);
  struct task_struct* task = task_with_pid(pid);

  host(PMUSIM_BEGIN_ASIDE, 0, 0);
  per_cpu(PERCPU_TASK, cpu) = task;
  task->flags |= PF_EXITING;
  run_task_work();
  perf_event_exit_task(task);
  return_to_user(0);
  per_cpu(PERCPU_TASK, cpu) = running;
  host(PMUSIM_END_ASIDE, 0, 0);
  return 0;
}

/* Names something that the driver has taken from the rest of the kernel and still has. */
const char* pmusim_unreturned(void) {
  return has_open_files()
             ? "a file or its descriptor"
             : unreturned_by_tasks() ?: unreturned_by_cgroups() ?: unreturned_by_entry_areas();
}

/* The first such CPU from that one on, or -1. */
long pmusim_cpu_with_timer(long first) {
  for (long cpu = first; cpu < machine.cpus; cpu++) {
    if (cpu_online(cpu) && has_hrtimers(cpu)) {
      return cpu;
    }
  }
  return -1;
}

/* Returns 0 if a timer would go on for ever. */
long pmusim_flush_timers(void) {
  bool have_ended;

  host(PMUSIM_BEGIN_ASIDE, 0, 0);
  local_irq_disable();
  preempt_count_add(HARDIRQ_OFFSET);
  have_ended = flush_hrtimers();
  preempt_count_sub(HARDIRQ_OFFSET);
  local_irq_enable();
  host(PMUSIM_END_ASIDE, 0, 0);
  return have_ended;
}

long pmusim_run_deferred_work(void) {
  host(PMUSIM_BEGIN_ASIDE, 0, 0);
  for (int round = 0; round < ROUNDS_OF_DELAYED_WORK; round++) {
    jiffies_64 += 24UL * 3600 * HZ;
    return_to_user(0);
  }
  host(PMUSIM_END_ASIDE, 0, 0);
  return 0;
}
