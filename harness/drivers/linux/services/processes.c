/* fork(), exec() and exit(), as far as perf hears of them, and the signals that it sends. */
#include <linux/perf_event.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>

#include "services.h"

static void tell_of_inherited_events(struct task_struct* child) {
  struct perf_event_context** contexts = (void*)&child->perf_event_ctxp;
  struct perf_event* event;

  for (size_t i = 0; i < sizeof(child->perf_event_ctxp) / sizeof(long); i++) {
    if (contexts[i]) {
      /* The list has the newest first, and a leader comes before its members. */
      list_for_each_entry_reverse(event, &contexts[i]->event_list, event_entry) {
        host(PMUSIM_EVENT_INHERITED, (long)event, (long)event->parent);
      }
    }
  }
}

long pmusim_fork(long pid, long is_thread) {
  struct task_struct* child = new_task(pid, smp_processor_id(), current, is_thread);
  const int error = perf_event_init_task(child, is_thread ? CLONE_THREAD | CLONE_VM : 0);

  if (error) {
    atomic_dec(&child->mm->mm_users);
    return return_to_user(error);
  }
  tell_of_inherited_events(child);
  publish_task(child);
  if (!is_thread) {
    for_each_mapped_file(copy_mappings, child->mm);
  }
  perf_event_fork(child);
  return return_to_user(0);
}

static void leave_address_space(void) {
  if (atomic_dec_and_test(&current->mm->mm_users)) {
    for_each_mapped_file(unmap_file, current->mm);
  }
}

long pmusim_exec(void) {
  struct mm_struct* old = current->mm;

  down_write(&current->signal->exec_update_lock);
  use_address_space(create_address_space());
  for_each_mapped_file(unmap_file, old);
  perf_event_exec();
  up_write(&current->signal->exec_update_lock);
  return return_to_user(0);
}

long pmusim_exit(void) {
  current->flags |= PF_EXITING;
  perf_event_exit_task(current);
  leave_address_space();
  run_task_work();
  current->exit_state = EXIT_ZOMBIE;
  run_task_work();
  perf_event_delayed_put(current);
  return return_to_user(0);
}

long pmusim_rename(const char* name, long is_exec) {
  memset(current->comm, 0, sizeof(current->comm));
  memcpy(current->comm, name, strnlen(name, sizeof(current->comm) - 1));
  perf_event_comm(current, is_exec);
  return return_to_user(0);
}

long pmusim_prctl(long enable) {
  return return_to_user(enable ? perf_event_task_enable() : perf_event_task_disable());
}

int send_sig_perf(void __user* address, u32 type, u64 data) {
  check_not_in_nmi("send_sig_perf()");
  return pmusim_host_call(PMUSIM_SIGTRAP, current->pid, (long)address, type, data);
}
