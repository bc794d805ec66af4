/* What resctrl needs of a kernel beyond the shared services. */
#include <asm/resctrl.h>
#include <linux/cacheinfo.h>
#include <linux/cpu.h>
#include <linux/kobject.h>
#include <linux/once.h>
#include <linux/resctrl.h>
#include <linux/sched/signal.h>
#include <linux/user_namespace.h>

#include "mounted_files.h"

#define MONITORING_LEAF 0xf

DECLARE_SHARED(__cpuhp_setup_state);
DECLARE_SHARED(pmusim_create_task);
DECLARE_SHARED(pmusim_switch);

/* Declared in resctrl's private header. */
int rdt_pseudo_lock_init(void);

unsigned int __num_nodes_per_package = 1;
struct task_struct init_task = {.tasks = LIST_HEAD_INIT(init_task.tasks)};
struct kobject* fs_kobj;
struct user_namespace init_user_ns;
DEFINE_RWLOCK(tasklist_lock);

static DEFINE_PER_CPU(struct cacheinfo, l3_cache);
static DEFINE_PER_CPU(struct cpu_cacheinfo, caches);

struct cpu_cacheinfo* get_cpu_cacheinfo(unsigned int cpu) {
  per_cpu(l3_cache, cpu) =
      (struct cacheinfo){.id = cpu / machine.threads_per_l3, .level = 3, .attributes = CACHE_ID};
  per_cpu(caches, cpu) =
      (struct cpu_cacheinfo){.info_list = &per_cpu(l3_cache, cpu), .num_leaves = 1};
  return &per_cpu(caches, cpu);
}

static void detect_feature(unsigned int feature, u32 subleaf, unsigned int bit_in_edx) {
  u32 eax = MONITORING_LEAF, ebx, ecx = subleaf, edx;

  asm volatile("cpuid" : "+a"(eax), "=b"(ebx), "+c"(ecx), "=d"(edx));
  __assign_bit(feature, (unsigned long*)boot_cpu_data.x86_capability, edx & BIT(bit_in_edx));
}

/* The model has no cache or bandwidth allocation, whatever a profile's CPUID says. */
static int __init detect_monitoring(void) {
  setup_clear_cpu_cap(X86_FEATURE_RDT_A);
  setup_clear_cpu_cap(X86_FEATURE_MBA);
  if (boot_cpu_has(X86_FEATURE_CQM)) {
    detect_feature(X86_FEATURE_CQM_LLC, 0, 1);
    detect_feature(X86_FEATURE_CQM_OCCUP_LLC, 1, 0);
    detect_feature(X86_FEATURE_CQM_MBM_TOTAL, 1, 1);
    detect_feature(X86_FEATURE_CQM_MBM_LOCAL, 1, 2);
  }
  boot_cpu_data.x86_cache_size = machine.l3_bytes / 1024;
  resctrl_cpu_detect(&boot_cpu_data);
  return 0;
}
arch_initcall(detect_monitoring);

/* resctrl is the only one to ask for a dynamic state, and gets the last. */
int __cpuhp_setup_state(enum cpuhp_state state, const char* name, bool run_startup,
                        int (*startup)(unsigned int), int (*teardown)(unsigned int),
                        bool multi_instance) {
  const bool is_dynamic = state == CPUHP_AP_ONLINE_DYN;
  const enum cpuhp_state given = is_dynamic ? CPUHP_AP_ONLINE_DYN_END : state;
  const int error =
      shared___cpuhp_setup_state(given, name, run_startup, startup, teardown, multi_instance);

  return error ?: is_dynamic ? given : 0;
}

/* As in any kernel without lockdep. */

/* Removing a group looks through the list of all tasks. */
long pmusim_create_task(long pid, long cpu) {
  const long result = shared_pmusim_create_task(pid, cpu);
  struct task_struct* task = task_with_pid(pid);

  INIT_LIST_HEAD(&task->signal->thread_head);
  list_add_tail(&task->thread_node, &task->signal->thread_head);
  list_add_tail(&task->tasks, &init_task.tasks);
  atomic_long_inc(&((struct cred*)task->cred)->usage);
  return result;
}

const struct cred* get_task_cred(struct task_struct* task) {
  return get_cred(task->cred);
}

/* The list of tasks is complete before boot, so its lock has no writer. */
void _raw_read_lock(rwlock_t* lock) {
  preempt_count_inc();
}

void _raw_read_unlock(rwlock_t* lock) {
  preempt_count_dec();
}

long pmusim_switch(long pid) {
  preempt_count_inc();
  shared_pmusim_switch(pid);
  local_irq_disable();
  /* This is __resctrl_sched_in(current), compiled as code under test. */
  resctrl_arch_sync_cpu_closid_rmid(NULL);
  local_irq_enable();
  preempt_count_dec();
  pmusim_point();
  return 0;
}

/* The one mount is at boot, with nothing beside it. */
bool __do_once_sleepable_start(bool* is_done) {
  return !*is_done;
}

void __do_once_sleepable_done(bool* is_done, struct static_key_true* key, struct module* module) {
  *is_done = true;
}

int sysfs_create_mount_point(struct kobject* parent, const char* name) {
  return 0;
}

/* Pseudo-locking is a part of cache allocation. */
int rdt_pseudo_lock_init(void) {
  return 0;
}
