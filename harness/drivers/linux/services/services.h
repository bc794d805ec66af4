/* What the kernel services share among themselves. */
#ifndef PMUSIM_SERVICES_H
#define PMUSIM_SERVICES_H

#include <linux/fs.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <pmusim_driver.h>
#include <pmusim_runtime.h>

#include "versions.h"

extern struct pmusim_machine machine;

static inline long host(enum pmusim_request request, long a, long b) {
  return pmusim_host_call(request, a, b, 0, 0);
}

/* A variable with the type and section that the kernel's header gives it. */
#define DEFINE_AS_DECLARED(name) typeof(name) name

#define ASSEMBLY_FUNCTION(name, body)                                                    \
  asm(".pushsection .text\n.globl " name "\n.type " name ", @function\n" name ":\n" body \
      "\n.size " name ", . - " name "\n.popsection")

#define FOR_EACH(registers, instruction) \
  ".irp each, " registers "\n" instruction " %\\each\n.endr\n"

#define REGISTERS_BY_ENCODING(of)                                                           \
  {                                                                                         \
    &(of)->ax, &(of)->cx, &(of)->dx, &(of)->bx, &(of)->sp, &(of)->bp, &(of)->si, &(of)->di, \
        &(of)->r8, &(of)->r9, &(of)->r10, &(of)->r11, &(of)->r12, &(of)->r13, &(of)->r14,   \
        &(of)->r15                                                                          \
  }

/* reports.c */
__printf(2, 3) void report(enum pmusim_problem problem, const char* format, ...);
void __noreturn not_modelled(const char* name);

/* locks.c */
void wait_for_other_cpus(const char* what);
void wake_waiting_cpus(void);
bool is_spinlock_held_here(const raw_spinlock_t* lock);
bool is_rwsem_held(const struct rw_semaphore* semaphore, bool by_writer);

#define WAIT_UNTIL(condition, what) \
  while (!(condition)) {            \
    wait_for_other_cpus(what);      \
  }

static inline bool should_fail(enum pmusim_fallible request) {
  return system_state == SYSTEM_RUNNING && host(PMUSIM_SHOULD_FAIL, request, 0);
}

/* Tells system calls and interrupts that are under way apart, as each has a stack of its own. */
static inline unsigned int this_stack(void) {
  return ((unsigned long)__builtin_frame_address(0) - PMUSIM_STACKS_BASE) / PMUSIM_STACK_STRIDE;
}

/* assertions.c */
DECLARE_PER_CPU(struct task_struct*, bound_task); /* it stands for a thread of this CPU alone */
void check_may_sleep(const char* function);
void check_not_in_nmi(const char* function);

/* lock_order.c. A lock that sleeps is known by its wait_lock. */
enum acquisition { LOCK_SPINS, LOCK_SLEEPS, LOCK_WAS_TRIED };
void set_lock_class(raw_spinlock_t* lock, const char* name);
void note_acquisition(raw_spinlock_t* lock, const void* variable, enum acquisition how);
void note_release(raw_spinlock_t* lock);
void note_possible_acquisition(struct rw_semaphore* semaphore);
void note_interrupts_enabled(void);
void check_no_lock_is_held(void);

/* allocators.c */
void* allocate(size_t size, size_t alignment, gfp_t flags);
void* reallocate(const void* old, size_t size, size_t alignment, gfp_t flags);
struct kmem_cache* create_cache(size_t size, size_t alignment, void (*construct)(void* object));

/* cpu_setup.c */
/* NOLINTNEXTLINE(readability-redundant-declaration): older kernels have no such variable. */
extern unsigned int __num_cores_per_package;
void identify_this_cpu(void);
void set_siblings_of(unsigned int cpu, bool is_up);
void write_local_apic(u32 offset, u32 value);
u32 read_local_apic(u32 offset);
void send_ipi(int cpu, int vector);

/* entry.c */
long return_to_user(long result);
void setup_nmi_handlers(void);

/* cgroups.c */
void setup_cgroups(void);
void put_in_cgroup_of(struct task_struct* task, struct task_struct* parent); /* NULL: the root */
const char* unreturned_by_cgroups(void);

/* credentials.c */
extern struct cred root_credentials;
bool do_users_have_charges(void);

/* files.c */
struct user_mapping;
struct open_file {
  struct file file;
  struct inode inode;
  long references;
  struct callback_head release;
  struct user_mapping* mappings;
  struct wait_queue_entry reader; /* stands for a task that is always asleep in poll() */
  struct fasync_struct listener;
};

static inline struct open_file* open_file_of(struct file* file) {
  return container_of(file, struct open_file, file);
}

bool has_open_files(void);
void for_each_mapped_file(void (*visit)(struct open_file* open, struct mm_struct* mm),
                          struct mm_struct* mm);
long finish_call(struct file* file, long result); /* drops the file, which may be NULL */
long open_for_folder(void* attributes, struct dentry* folder, long cpu, long group_fd);

/* mappings.c */
void unmap_file(struct open_file* open, struct mm_struct* mm); /* NULL: from all */
void copy_mappings(struct open_file* open, struct mm_struct* to);

/* guests.c */
struct interrupted_guest {
  unsigned long ip;
  long origin; /* 0 for none */
  bool is_nmi;
};

void set_interrupted_guest(struct interrupted_guest guest);

/* hotplug.c */
extern struct rw_semaphore cpu_hotplug_lock;
int bring_up_cpu(unsigned int cpu);

/* hrtimers.c */
void setup_hrtimers(unsigned int cpu);
void setup_timer_here(struct hrtimer* timer, enum hrtimer_restart (*function)(struct hrtimer*));
void run_expired_hrtimers(void);
bool has_hrtimers(unsigned int cpu);
bool flush_hrtimers(void); /* runs this CPU's at once; false if one wants to run again */
void adopt_hrtimers_of(unsigned int cpu);

/* interrupts.c */
void run_cross_calls(void);
void run_irq_work(void);

/* memory.c */
void setup_memory(void);
struct page* allocate_pages(gfp_t flags, unsigned int order);

/* rcu.c */
struct srcu_struct;
bool is_in_rcu_reader(void);
bool has_begun_rcu_reader(void); /* this call or interrupt itself */
bool has_srcu_readers(struct srcu_struct* domain);
void run_rcu_callbacks(void);

/* sysctl.c and sysfs.c */
struct ctl_table;
void add_sysctls(const struct ctl_table* table, size_t count);
enum setting_access { SETTING_READ, SETTING_WRITE };
long access_sysctl(const char* name, enum setting_access access, char* buffer);
long access_sysfs(const char* name, enum setting_access access, char* buffer);
long list_sysctl(char* buffer, size_t size);
long list_sysfs(char* buffer, size_t size);

/* tasks.c */
struct task_struct* task_with_pid(pid_t pid);
void publish_task(struct task_struct* task);
struct task_struct* new_task(long pid, long cpu, struct task_struct* parent, bool is_thread);
struct mm_struct* create_address_space(void);
void use_address_space(struct mm_struct* mm); /* in the current task */
bool runs_a_program(const struct task_struct* task);
const char* unreturned_by_tasks(void);
const char* unreturned_by_entry_areas(void);
void run_task_work(void);

/* time.c */
void advance_jiffies(void);
void run_due_work(void);

#endif
