/* The rules of context, and the driver's own assertions, as a kernel with debug options checks
 * them. */
#include <linux/cpu.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/rwsem.h>
#include <linux/srcu.h>

#include "services.h"
#include "wrappers/linux/pmusim_debug.h"

#define SAVED_REGISTERS "rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11"
#define IN_REVERSE "r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax"

/* Calls the function on top of the stack with the two words below it, and leaves its result. */
ASSEMBLY_FUNCTION("pmusim_call_keeping_registers",
                  "push %rbp\nmov %rsp, %rbp\n" FOR_EACH(SAVED_REGISTERS, "push")
                  "mov 24(%rbp), %rdi\nmov 32(%rbp), %rsi\ncall *16(%rbp)\nmov %rax, 32(%rbp)\n"
                  FOR_EACH(IN_REVERSE, "pop") "pop %rbp\nret $16");

DEFINE_PER_CPU(struct task_struct*, bound_task);

static __used void check_that_cpu_stays(void) {
  if (!preempt_count() && system_state == SYSTEM_RUNNING && this_cpu_read(bound_task) != current) {
    report(PMUSIM_WARNING, "smp_processor_id() or per-CPU data is used in preemptible code");
  }
}

/* Most callers have interrupts off, and so return at once. */
ASSEMBLY_FUNCTION("pmusim_check_that_cpu_stays",
                  "push %rbp\nmov %rsp, %rbp\npushfq\ntestb $2, 1(%rsp)\njz 1f\n"
                  "push %rax\npush $check_that_cpu_stays\ncall pmusim_call_keeping_registers\n"
                  "1: leave\nret");

void check_may_sleep(const char* function) {
  if (system_state != SYSTEM_RUNNING) {
    return;
  }
  if (preempt_count() || irqs_disabled()) {
    report(PMUSIM_WARNING, "%s in atomic context", function);
  } else if (has_begun_rcu_reader()) {
    report(PMUSIM_WARNING, "%s inside rcu_read_lock()", function);
  }
}

/* The real function takes a lock, which the code that the NMI has interrupted may hold. */
void check_not_in_nmi(const char* function) {
  if (in_nmi()) {
    report(PMUSIM_WARNING, "%s in an NMI can deadlock", function);
  }
}

long pmusim_might_sleep(long function, long unused) {
  check_may_sleep((const char*)function);
  return 0;
}

/* Patching code takes a mutex, and keeps CPUs from coming and going. */
long pmusim_change_static_key(long has_cpus_lock, long unused) {
  check_may_sleep("a static key's change");
  if (has_cpus_lock) {
    lockdep_assert_cpus_held();
  } else {
    note_possible_acquisition(&cpu_hotplug_lock);
  }
  return 0;
}

long pmusim_assert(long holds, long text) {
  if (!holds && system_state == SYSTEM_RUNNING) {
    report(PMUSIM_WARNING, "%s does not hold", (const char*)text);
  }
  return 0;
}

long pmusim_warn_if(long is_wrong, long text) {
  if (is_wrong && system_state == SYSTEM_RUNNING) {
    report(PMUSIM_WARNING, "%s", (const char*)text);
  }
  return 0;
}

long pmusim_lock_state(long lock, long kind) {
  /* Like lockdep, it cannot tell in an NMI. */
  if (in_nmi()) {
    return PMUSIM_LOCK_UNKNOWN;
  }
  switch (kind) {
    case PMUSIM_SPINLOCK:
      return is_spinlock_held_here((raw_spinlock_t*)lock);
    case PMUSIM_MUTEX:
      return atomic_long_read(&((struct mutex*)lock)->owner) == (long)current;
    case PMUSIM_RWSEM:
      return is_rwsem_held((struct rw_semaphore*)lock, false) ? PMUSIM_LOCK_UNKNOWN : 0;
    case PMUSIM_SRCU:
      return has_srcu_readers((struct srcu_struct*)lock) ? PMUSIM_LOCK_UNKNOWN : 0;
    default:
      return PMUSIM_LOCK_UNKNOWN;
  }
}

long pmusim_is_in(long context, long unused) {
  const bool is_atomic = preempt_count() || irqs_disabled();

  switch (context) {
    case PMUSIM_INTERRUPTS_ON:
      return !irqs_disabled();
    case PMUSIM_INTERRUPTS_OFF:
      return irqs_disabled();
    case PMUSIM_PREEMPTIBLE:
      return !is_atomic;
    case PMUSIM_ATOMIC:
      return is_atomic;
    case PMUSIM_INTERRUPT:
      return in_hardirq() != 0;
    case PMUSIM_RCU_READER:
      return is_in_rcu_reader() || in_nmi();
    default:
      return is_in_rcu_reader() || is_atomic;
  }
}

long pmusim_assert_context(long context, long text) {
  return pmusim_assert(pmusim_is_in(context, 0), text);
}

long pmusim_assert_group_is_stable(long event, long text) {
  return pmusim_assert(
      irqs_disabled() ||
          pmusim_lock_state((long)&((struct perf_event*)event)->ctx->mutex, PMUSIM_MUTEX),
      text);
}

ANY_PROTOTYPE(void, pmusim_ignore_races, int change) {
  host(PMUSIM_IGNORE_RACES, change, 0);
}
