/* The ways into the kernel that are not system calls, and the way out. */
#include <asm/desc.h>
#include <asm/hardirq.h>
#include <asm/irq_regs.h>
#include <asm/nmi.h>
#include <asm/reboot.h>
#include <asm/traps.h>
#include <asm/x86_init.h>
#include <linux/kdebug.h>
#include <linux/perf_event.h>
#include <linux/sched/task_stack.h>

#include "services.h"
#include "wrappers/linux/pmusim_io.h"

#define KVM_TEXT 0xffffffff83000000UL

DEFINE_PER_CPU(struct pt_regs*, __irq_regs);
DEFINE_PER_CPU_SHARED_ALIGNED(irq_cpustat_t, irq_stat);

static struct notifier_block* debug_notifier;

/* No chipset is there to give a reason. */
static unsigned char no_nmi_reason(void) {
  return 0;
}

struct x86_platform_ops x86_platform = {.get_nmi_reason = no_nmi_reason};

/* User mode's registers go where the driver looks for them: on the task's kernel stack. */
static struct pt_regs* save_registers(struct pt_regs* spare, unsigned long ip, bool user) {
  struct pt_regs* regs = user ? task_pt_regs(current) : spare;

  if (user && runs_a_program(current)) {
    return regs;
  }
  *regs = (struct pt_regs){
      .ip = ip,
      .cs = user ? __USER_CS : __KERNEL_CS,
      .ss = user ? __USER_DS : __KERNEL_DS,
      .flags = X86_EFLAGS_FIXED | X86_EFLAGS_IF,
      .sp = user ? PMUSIM_USER_STACK : 0,
  };
  if (user) {
    unsigned long* const in_order[] = REGISTERS_BY_ENCODING(regs);

    for (size_t i = 0; i < ARRAY_SIZE(in_order); i++) {
      if (in_order[i] != &regs->sp && in_order[i] != &regs->bp) {
        *in_order[i] = PMUSIM_USER_REGISTER + i;
      }
    }
  }
  return regs;
}

long return_to_user(long result) {
  if (irqs_disabled()) {
    report(PMUSIM_WARNING, "return to user mode with interrupts off");
    local_irq_enable();
  }
  if (preempt_count()) {
    report(PMUSIM_WARNING, "return to user mode with preempt_count %#x", preempt_count());
    preempt_count_set(0);
  }
  if (has_begun_rcu_reader()) {
    report(PMUSIM_WARNING, "return to user mode inside rcu_read_lock()");
  }
  check_no_lock_is_held();
  run_task_work();
  run_due_work();
  run_rcu_callbacks();
  /* An NMI may have added more meanwhile. The kernel looks last with interrupts off. */
  while (current->task_works) {
    run_task_work();
  }
  return result;
}

/* A guest's interrupt is taken by KVM, in the host's kernel. */
static struct pt_regs* begin_interrupt(struct pt_regs* spare, unsigned long ip, long origin,
                                       bool is_nmi) {
  if (origin & PMUSIM_FROM_GUEST) {
    set_interrupted_guest((struct interrupted_guest){ip, origin, is_nmi});
    return save_registers(spare, KVM_TEXT, false);
  }
  return save_registers(spare, ip, origin == PMUSIM_FROM_USER);
}

static void end_interrupt(long origin) {
  if (origin & PMUSIM_FROM_GUEST) {
    set_interrupted_guest((struct interrupted_guest){});
  }
}

static long take_interrupt(unsigned long ip, long origin, void (*handler)(void)) {
  const bool user = origin == PMUSIM_FROM_USER;
  struct pt_regs spare;
  struct pt_regs* outer = set_irq_regs(begin_interrupt(&spare, ip, origin, false));

  preempt_count_add(HARDIRQ_OFFSET);
  handler();
  preempt_count_sub(HARDIRQ_OFFSET);
  set_irq_regs(outer);
  end_interrupt(origin);
  if (!irqs_disabled()) {
    report(PMUSIM_WARNING, "an interrupt's handler has turned interrupts on");
  }
  /* Work in kernel mode has no return to user mode, at which the task would do its own. */
  if (!user && (!current->task_works || host(PMUSIM_IS_NESTED, 0, 0))) {
    return 0;
  }
  local_irq_enable();
  return return_to_user(0);
}

static void handle_queued_work(void) {
  run_cross_calls();
  run_irq_work();
}

static void handle_tick(void) {
  advance_jiffies();
  perf_event_task_tick();
}

long pmusim_interrupt(unsigned long ip, long user) {
  return take_interrupt(ip, user, handle_queued_work);
}

long pmusim_timer(unsigned long ip, long user) {
  return take_interrupt(ip, user, run_expired_hrtimers);
}

long pmusim_tick(unsigned long ip, long user) {
  return take_interrupt(ip, user, handle_tick);
}

long pmusim_page_fault(unsigned long ip, long is_major) {
  struct pt_regs* regs = save_registers(NULL, ip, true);

  perf_sw_event(PERF_COUNT_SW_PAGE_FAULTS, 1, regs, ip);
  if (is_major) {
    perf_sw_event(PERF_COUNT_SW_PAGE_FAULTS_MAJ, 1, regs, ip);
  } else {
    perf_sw_event(PERF_COUNT_SW_PAGE_FAULTS_MIN, 1, regs, ip);
  }
  return return_to_user(0);
}

long pmusim_nmi(unsigned long ip, long user) {
  struct pt_regs spare;

  /* A kernel that does not know FRED leaves it off. */
  (machine.has_fred ? fred_exc_nmi : exc_nmi)(begin_interrupt(&spare, ip, user, true));
  end_interrupt(user);
  return 0;
}

void pmusim_write_debug_register(int number, unsigned long value) {
  host(PMUSIM_WRITE_DEBUG_REGISTER, number, value);
}

int register_die_notifier(struct notifier_block* notifier) {
  debug_notifier = notifier;
  return 0;
}

long pmusim_debug_trap(unsigned long ip, long user, unsigned long dr6) {
  struct pt_regs spare;
  struct die_args trap = {.regs = save_registers(&spare, ip, user), .err = (long)&dr6};

  local_irq_disable();
  debug_notifier->notifier_call(debug_notifier, DIE_DEBUG, &trap);
  local_irq_enable();
  if (dr6) {
    report(PMUSIM_WARNING, "a debug register has caused a trap that no event claims");
  }
  return return_to_user(0);
}

irqentry_state_t irqentry_nmi_enter(struct pt_regs* regs) {
  preempt_count_add(NMI_OFFSET + HARDIRQ_OFFSET);
  return (irqentry_state_t){};
}

void irqentry_nmi_exit(struct pt_regs* regs, irqentry_state_t state) {
  preempt_count_sub(NMI_OFFSET + HARDIRQ_OFFSET);
}

/* Called while waiting for another CPU's NMI handler. No crash dump is ever under way. */
void run_crash_ipi_callback(struct pt_regs* regs) {}

static int claim_other_nmi(unsigned int type, struct pt_regs* regs) {
  return host(PMUSIM_CLAIM_OTHER_NMI, 0, 0) ? NMI_HANDLED : NMI_DONE;
}

static int report_unknown_nmi(unsigned int type, struct pt_regs* regs) {
  report(PMUSIM_UNKNOWN_NMI, "no handler claimed an NMI");
  return NMI_DONE;
}

void setup_nmi_handlers(void) {
  register_nmi_handler(NMI_LOCAL, claim_other_nmi, 0, "other");
  register_nmi_handler(NMI_UNKNOWN, report_unknown_nmi, 0, "unknown");
}
