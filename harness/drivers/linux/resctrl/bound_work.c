/* Work that has to run on one particular CPU: resctrl reads an L3's counters from inside it. */
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "mounted_files.h"

DECLARE_SHARED(queue_delayed_work_on);
DECLARE_SHARED(run_due_work);

/* A queued work has its CPU in its `cpu` field. */
static LIST_HEAD(queued);
static DEFINE_PER_CPU(struct delayed_work*, running);

/* Of a work's timer, only the expiry is used. */
void timer_init_key(struct timer_list* timer, void (*function)(struct timer_list*),
                    unsigned int flags, const char* name, struct lock_class_key* key) {
  *timer = (struct timer_list){.function = function, .flags = flags};
}

unsigned long __msecs_to_jiffies(const unsigned int milliseconds) {
  return _msecs_to_jiffies(milliseconds);
}

bool queue_delayed_work_on(int cpu, struct workqueue_struct* queue, struct delayed_work* delayed,
                           unsigned long delay) {
  if (cpu == WORK_CPU_UNBOUND) {
    return shared_queue_delayed_work_on(cpu, queue, delayed, delay);
  }
  if (test_and_set_bit(WORK_STRUCT_PENDING_BIT, work_data_bits(&delayed->work))) {
    return false;
  }
  delayed->cpu = cpu;
  delayed->timer.expires = jiffies + delay;
  list_add_tail(&delayed->work.entry, &queued);
  return true;
}

bool cancel_delayed_work(struct delayed_work* delayed) {
  list_del_init(&delayed->work.entry);
  return test_and_clear_bit(WORK_STRUCT_PENDING_BIT, work_data_bits(&delayed->work));
}

bool cancel_delayed_work_sync(struct delayed_work* delayed) {
  for (unsigned int cpu = 0; cpu < machine.cpus; cpu++) {
    WAIT_UNTIL(per_cpu(running, cpu) != delayed, "a work item to finish");
  }
  return cancel_delayed_work(delayed);
}

/* The task that is about to return to user mode stands in for the CPU's worker thread. */
static void run_as_worker(struct delayed_work* delayed) {
  cancel_delayed_work(delayed);
  this_cpu_write(running, delayed);
  current->flags |= PF_NO_SETAFFINITY;
  current->nr_cpus_allowed = 1;
  delayed->work.func(&delayed->work);
  current->flags &= ~PF_NO_SETAFFINITY;
  this_cpu_write(running, NULL);
  wake_waiting_cpus();
}

static bool is_due(const struct delayed_work* delayed) {
  return time_after_eq(jiffies, delayed->timer.expires);
}

static struct delayed_work* first_due_here(void) {
  struct delayed_work* delayed;

  list_for_each_entry(delayed, &queued, work.entry) {
    if (is_due(delayed) && delayed->cpu == smp_processor_id()) {
      return delayed;
    }
  }
  return NULL;
}

/* A scenario ticks one CPU at a time, so that one wakes the others' workers too. */
void run_due_work(void) {
  struct delayed_work* delayed;

  shared_run_due_work();
  while (!this_cpu_read(running) && (delayed = first_due_here())) {
    run_as_worker(delayed);
  }
  list_for_each_entry(delayed, &queued, work.entry) {
    if (is_due(delayed) && delayed->cpu != smp_processor_id()) {
      host(PMUSIM_RAISE_INTERRUPT, delayed->cpu, 0);
    }
  }
}

int smp_call_on_cpu(unsigned int cpu, int (*function)(void*), void* argument, bool is_physical) {
  check_may_sleep("smp_call_on_cpu()");
  if (cpu >= nr_cpu_ids || !cpu_online(cpu)) {
    return -ENXIO;
  }
  return cpu == smp_processor_id()
             ? function(argument)
             : pmusim_host_call(PMUSIM_RUN_ON, cpu, (long)function, (long)argument, 0);
}
