/* CPUs, tasks, time and interrupts. */
#include "kit.h"

#define APIC_LVTPC 0x340
#define APIC_DELIVER_NMI 0x400

struct cpu {
  unsigned long number; /* first, because %gs points here */
  long pid;
  unsigned long interrupted_ip;
  bool is_in_driver;
  bool has_other_nmi;
};

struct task {
  struct task* next;
  long pid;
  unsigned int last_cpu;
};

struct call {
  long (*function)(void*);
  void* argument;
};

static struct pmusim_machine machine;
static struct cpu cpus[PMUSIM_MAX_CPUS];
static struct task* tasks;

const char pmusim_features[] = "";

const struct pmusim_machine* pmusim_machine(void) {
  return &machine;
}

long pmusim_percpu_offset(long cpu) {
  return cpu * sizeof(struct cpu);
}

unsigned int pmusim_this_cpu(void) {
  unsigned long number;

  __asm__("movq %%gs:%1, %0" : "=r"(number) : "m"(cpus[0].number));
  return number;
}

static struct cpu* this_cpu(void) {
  return &cpus[pmusim_this_cpu()];
}

long pmusim_prepare(const struct pmusim_machine* description) {
  machine = *description;
  for (unsigned int cpu = 0; cpu < machine.cpus; cpu++) {
    cpus[cpu].number = cpu;
  }
  return 0;
}

long pmusim_preemptible(void) {
  return !this_cpu()->is_in_driver;
}

static long call_here(void* argument) {
  const struct call* call = argument;
  struct cpu* cpu = this_cpu();
  const bool was_in_driver = cpu->is_in_driver;

  cpu->is_in_driver = true;
  const long result = call->function(call->argument);
  cpu->is_in_driver = was_in_driver;
  return result;
}

long pmusim_run_on(unsigned int cpu, long (*function)(void*), void* argument) {
  struct call call = {function, argument};
  struct cpu* own = this_cpu();
  const bool was_in_driver = own->is_in_driver;

  if (cpu == own->number) {
    return call_here(&call);
  }
  /* Else two CPUs that call each other would wait for ever. */
  own->is_in_driver = false;
  const long result = pmusim_host_call(PMUSIM_RUN_ON, cpu, (long)call_here, (long)&call, 0);
  own->is_in_driver = was_in_driver;
  return result;
}

static long init_cpu(void* unused) {
  HOST(PMUSIM_WRITE_APIC, APIC_LVTPC, APIC_DELIVER_NMI);
  return driver_init_cpu ? driver_init_cpu() : 0;
}

REPLACEABLE long pmusim_boot(void) {
  long result = driver_init ? driver_init() : 0;

  for (unsigned int cpu = 0; cpu < machine.cpus && result >= 0; cpu++) {
    result = pmusim_run_on(cpu, init_cpu, NULL);
  }
  return result;
}

long pmusim_create_task(long pid, long cpu) {
  struct task* task = pmusim_alloc(sizeof(*task), sizeof(long));

  *task = (struct task){tasks, pid, cpu};
  tasks = task;
  cpus[cpu].pid = cpus[cpu].pid != 0 ? cpus[cpu].pid : pid;
  return 0;
}

static struct task* task_of(long pid) {
  struct task* task = tasks;

  while (task->pid != pid) {
    task = task->next;
  }
  return task;
}

unsigned int pmusim_kit_cpu_of_task(long pid) {
  return task_of(pid)->last_cpu;
}

long pmusim_current_pid(void) {
  return this_cpu()->pid;
}

REPLACEABLE long pmusim_switch(long pid) {
  const uint64_t flags = pmusim_disable_interrupts();
  const long previous = this_cpu()->pid;

  this_cpu()->pid = pid;
  task_of(pid)->last_cpu = pmusim_this_cpu();
  if (driver_switch) {
    driver_switch(previous, pid);
  }
  pmusim_restore_interrupts(flags);
  return 0;
}

uint64_t pmusim_now(void) {
  return HOST(PMUSIM_NOW, 0, 0);
}

void pmusim_delay(uint64_t duration) {
  HOST(PMUSIM_DELAY, duration, 0);
}

void pmusim_set_timer(uint64_t time) {
  HOST(PMUSIM_SET_TIMER, pmusim_this_cpu(), time);
}

unsigned long pmusim_kit_interrupted_ip(void) {
  return this_cpu()->interrupted_ip;
}

bool pmusim_nmi_has_other_source(void) {
  return this_cpu()->has_other_nmi;
}

REPLACEABLE long pmusim_nmi(unsigned long ip, long user) {
  const bool is_from_elsewhere = HOST(PMUSIM_CLAIM_OTHER_NMI, 0, 0);

  this_cpu()->interrupted_ip = ip;
  this_cpu()->has_other_nmi = is_from_elsewhere;
  if (is_from_elsewhere && !driver_nmi) {
    return 0;
  }
  if (NEEDED(driver_nmi)()) {
    /* Intel masks the entry with each PMI. */
    if (HOST(PMUSIM_READ_APIC, APIC_LVTPC, 0) != APIC_DELIVER_NMI) {
      HOST(PMUSIM_WRITE_APIC, APIC_LVTPC, APIC_DELIVER_NMI);
    }
  } else if (!is_from_elsewhere) {
    HOST(PMUSIM_REPORT, PMUSIM_UNKNOWN_NMI, "the driver did not claim an NMI");
  }
  return 0;
}

REPLACEABLE long pmusim_tick(unsigned long ip, long user) {
  this_cpu()->interrupted_ip = ip;
  if (driver_tick) {
    driver_tick();
  }
  return 0;
}

REPLACEABLE long pmusim_timer(unsigned long ip, long user) {
  this_cpu()->interrupted_ip = ip;
  pmusim_set_timer(UINT64_MAX);
  NEEDED(driver_timer)();
  return 0;
}

REPLACEABLE long pmusim_interrupt(unsigned long ip, long user) {
  return not_modelled("pmusim_interrupt");
}

REPLACEABLE long pmusim_set_online(long cpu, long online) {
  return not_modelled("pmusim_set_online");
}

REPLACEABLE long pmusim_page_fault(unsigned long ip, long is_major) {
  return not_modelled("pmusim_page_fault");
}

REPLACEABLE long pmusim_invalid_opcode(unsigned long ip) {
  return HOST(PMUSIM_REPORT, PMUSIM_CRASH, "an invalid opcode");
}

REPLACEABLE long pmusim_general_protection(unsigned long ip) {
  return 0;
}
