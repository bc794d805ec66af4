/* Tasks, their address spaces, and the scheduler's calls into perf. */
#include <asm/mmu_context.h>
#include <linux/cred.h>
#include <linux/perf_event.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/task_work.h>

#include "services.h"

struct process {
  struct process* next;
  bool runs_a_program;
  bool is_dead;
  struct signal_struct signal;
  struct task_struct task;
};

static struct process* processes;
static struct pid_namespace the_namespace;
/* Only the head of the list of all processes. */
struct task_struct init_task = {.tasks = LIST_HEAD_INIT(init_task.tasks)};
/* What the scheduler has chosen. It is ahead of `current` during a switch. */
static struct task_struct* chosen_tasks[NR_CPUS];

static struct process* process_of(const struct task_struct* task) {
  return container_of((struct task_struct*)task, struct process, task);
}

/* `current` is a constant to the compiler, which code that changes it cannot use. */
static struct task_struct* running_on(unsigned int cpu) {
  return per_cpu(PERCPU_TASK, cpu);
}

struct mm_struct* create_address_space(void) {
  struct mm_struct* mm = pmusim_alloc(sizeof(*mm) + cpumask_size(), __alignof__(*mm));

  atomic_set(&mm->mm_users, 1);
  atomic_set(&mm->mm_count, 1);
  set_lock_class(&mm->mmap_lock.wait_lock, "mmap_lock");
  return mm;
}

/* A task that the boot makes has no parent. Perf has yet to hear of it. */
struct task_struct* new_task(long pid, long cpu, struct task_struct* parent, bool is_thread) {
  struct process* process = pmusim_alloc(sizeof(*process), __alignof__(*process));
  struct task_struct* task = &process->task;

  task->pid = pid;
  task->tgid = is_thread ? parent->tgid : pid;
  task->stack = pmusim_alloc(THREAD_SIZE, sizeof(long));
  *task_pt_regs(task) = (struct pt_regs){.cs = __USER_CS, .sp = PMUSIM_USER_STACK, .ss = __USER_DS};
  task->mm = task->active_mm = is_thread ? parent->mm : create_address_space();
  task->signal = is_thread ? parent->signal : &process->signal;
  set_lock_class(&process->signal.exec_update_lock.wait_lock, "exec_update_lock");
  task->group_leader = is_thread ? parent->group_leader : task;
  task->real_parent = is_thread ? parent->real_parent : parent ?: task;
  task->cred = task->real_cred = parent ? parent->cred : &root_credentials;
  task->thread_info.cpu = cpu;
  refcount_set(&task->usage, 1);
  put_in_cgroup_of(task, parent);
  if (parent) {
    memcpy(task->comm, parent->comm, sizeof(task->comm));
    memcpy(process->signal.rlim, parent->signal->rlim, sizeof(process->signal.rlim));
    atomic_add(is_thread, &task->mm->mm_users);
  } else {
    snprintf(task->comm, sizeof(task->comm), "task-%ld", pid);
  }
  process->next = processes;
  processes = process;
  return task;
}

/* From now on, a walk over all tasks finds it. */
void publish_task(struct task_struct* task) {
  if (task->group_leader == task) {
    INIT_LIST_HEAD(&task->signal->thread_head);
    list_add_tail_rcu(&task->tasks, &init_task.tasks);
  }
  list_add_tail_rcu(&task->thread_node, &task->signal->thread_head);
}

long pmusim_create_task(long pid, long cpu) {
  struct task_struct* task = new_task(pid, cpu, NULL, false);

  if (!running_on(cpu)) {
    per_cpu(PERCPU_TASK, cpu) = chosen_tasks[cpu] = task;
    cpumask_set_cpu(cpu, mm_cpumask(task->mm));
  }
  publish_task(task);
  return perf_event_init_task(task, 0);
}

long pmusim_set_registers(long pid, const struct pmusim_registers* registers) {
  struct task_struct* task = task_with_pid(pid);
  struct pt_regs* regs = task_pt_regs(task);
  unsigned long* const in_order[] = REGISTERS_BY_ENCODING(regs);

  for (size_t i = 0; i < ARRAY_SIZE(in_order); i++) {
    *in_order[i] = registers->general[i];
  }
  regs->ip = registers->ip;
  regs->flags = registers->flags;
  process_of(task)->runs_a_program = true;
  return 0;
}

bool runs_a_program(const struct task_struct* task) {
  return process_of(task)->runs_a_program;
}

struct task_struct* task_with_pid(pid_t pid) {
  for (struct process* process = processes; process; process = process->next) {
    if (process->task.pid == pid) {
      return &process->task;
    }
  }
  return NULL;
}

struct task_struct* find_task_by_vpid(pid_t pid) {
  if (!is_in_rcu_reader()) {
    report(PMUSIM_WARNING, "find_task_by_vpid() outside rcu_read_lock()");
  }
  return task_with_pid(pid);
}

pid_t __task_pid_nr_ns(struct task_struct* task, enum pid_type type, struct pid_namespace* ns) {
  return type == PIDTYPE_TGID ? task->tgid : task->pid;
}

struct pid_namespace* task_active_pid_ns(struct task_struct* task) {
  return &the_namespace;
}

int task_curr(const struct task_struct* task) {
  return chosen_tasks[task_cpu(task)] == task;
}

/* No task is ever reaped, so the reference that it was made with is never given up. */
ANY_PROTOTYPE(void, __put_task_struct, void* task) {
  panic("a task is freed while it exists: a reference was dropped that had not been taken");
}

ANY_PROTOTYPE(void, __put_task_struct_rcu_cb, void* head) {
  any___put_task_struct(NULL);
}

/* What a mapping has taken from its user or its address space, and not given back. */
const char* unreturned_by_tasks(void) {
  if (do_users_have_charges()) {
    return "a reference to the user, or its locked memory,";
  }
  for (struct process* process = processes; process; process = process->next) {
    if (atomic64_read(&process->task.mm->pinned_vm)) {
      return "an address space's pinned_vm";
    }
    if (atomic_read(&process->task.mm->context.perf_rdpmc_allowed)) {
      return "an address space's perf_rdpmc_allowed";
    }
    if (is_in_software_event(&process->task)) {
      return "a task's recursion context for software events";
    }
  }
  return NULL;
}

/* CR4.PCE follows the address space, and perf wipes unused counters before user mode sees them. */
static void update_rdpmc_permission(struct mm_struct* mm) {
  const bool allowed = static_key_enabled(&rdpmc_always_available_key) ||
                       (!static_key_enabled(&rdpmc_never_available_key) &&
                        atomic_read(&mm->context.perf_rdpmc_allowed));

  if (allowed) {
    perf_clear_dirty_counters();
  }
  host(PMUSIM_ALLOW_RDPMC, allowed, 0);
}

void cr4_update_pce(void* unused) {
  update_rdpmc_permission(running_on(smp_processor_id())->mm);
}

void use_address_space(struct mm_struct* mm) {
  const unsigned int cpu = smp_processor_id();
  struct task_struct* task = running_on(cpu);

  local_irq_disable();
  cpumask_clear_cpu(cpu, mm_cpumask(task->mm));
  cpumask_set_cpu(cpu, mm_cpumask(mm));
  task->mm = task->active_mm = mm;
  update_rdpmc_permission(mm);
  local_irq_enable();
}

/* A task that has exited is not switched out until it has closed its files. */
long pmusim_preemptible(void) {
  return !current->exit_state && preempt_count() == 0;
}

static void switch_events_out(struct task_struct* previous, struct task_struct* next) {
  typeof(previous->perf_event_ctxp) contexts;

  /* An older kernel has several contexts for each task. */
  memcpy(&contexts, &previous->perf_event_ctxp, sizeof(contexts));
  perf_event_task_sched_out(previous, next);
  for (size_t i = 0; i < sizeof(contexts) / sizeof(long); i++) {
    const void* own = ((void**)&contexts)[i];

    if (own && own == ((void**)&next->perf_event_ctxp)[i]) {
      host(PMUSIM_EVENTS_SWAPPED, 0, 0);
      return;
    }
  }
}

/* The order is that of __schedule() and context_switch() in kernel/sched/core.c. */
long pmusim_switch(long pid) {
  const unsigned int cpu = smp_processor_id();
  struct task_struct* previous = running_on(cpu);
  struct task_struct* next = task_with_pid(pid);

  preempt_count_inc();
  local_irq_disable();
  if (task_cpu(next) != cpu) {
    perf_event_task_migrate(next);
    next->thread_info.cpu = cpu;
  }
  chosen_tasks[cpu] = next;
  switch_events_out(previous, next);
  if (previous->mm != next->mm) {
    cpumask_clear_cpu(cpu, mm_cpumask(previous->mm));
    cpumask_set_cpu(cpu, mm_cpumask(next->mm));
    update_rdpmc_permission(next->mm);
  }
  per_cpu(PERCPU_TASK, cpu) = next;
  perf_event_task_sched_in(previous, next);
  process_of(previous)->is_dead = previous->exit_state != 0;
  local_irq_enable();
  preempt_count_dec();
  pmusim_point();
  /* The task does its work on the way to user mode, for which an interrupt stands. */
  if (next->task_works) {
    host(PMUSIM_RAISE_INTERRUPT, cpu, 0);
  }
  return 0;
}

int task_work_add(struct task_struct* task, struct callback_head* work,
                  enum task_work_notify_mode mode) {
  if (IS_ERR(task)) {
    panic("task_work_add() for a task that has exited");
  }
  /* A task's work ends early in its exit. Later, only pmusim's own unmapping adds any. */
  if (process_of(task)->is_dead || (task->exit_state && !in_task())) {
    return -ESRCH;
  }
  work->next = task->task_works;
  task->task_works = work;
  /* An NMI does not return through the task's work, so an interrupt follows it. */
  if (in_nmi() || task != running_on(smp_processor_id())) {
    host(PMUSIM_RAISE_INTERRUPT, task_cpu(task), 0);
  }
  return 0;
}

bool task_work_cancel(struct task_struct* task, struct callback_head* work) {
  for (struct callback_head** link = &task->task_works; *link; link = &(*link)->next) {
    if (*link == work) {
      *link = work->next;
      return true;
    }
  }
  return false;
}

void run_task_work(void) {
  struct task_struct* task = running_on(smp_processor_id());
  struct callback_head* work;

  while ((work = task->task_works)) {
    task->task_works = work->next;
    work->func(work);
  }
}
