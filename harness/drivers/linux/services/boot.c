/* Start-up: the order in which the real kernel brings perf to life. */
#include <linux/cpu.h>
#include <linux/init.h>
#include <linux/perf_event.h>
#include <linux/radix-tree.h>

#include "services.h"

struct pmusim_machine machine;

const char pmusim_features[] = KERNEL_FEATURES;

bool static_key_initialized = true;
enum system_states system_state = SYSTEM_BOOTING;

extern initcall_entry_t pmusim_early_initcalls[], pmusim_later_initcalls[], pmusim_initcalls_end[];

long pmusim_prepare(const struct pmusim_machine* description) {
  machine = *description;
  setup_memory();
  for (unsigned int cpu = 0; cpu < machine.cpus; cpu++) {
    setup_hrtimers(cpu);
  }
  return 0;
}

static void run_initcalls(initcall_entry_t* first, initcall_entry_t* end) {
  /* As in the kernel, a driver that finds no hardware fails quietly. */
  for (initcall_entry_t* entry = first; entry < end; entry++) {
    const initcall_t initcall = initcall_from_entry(entry);

    if (host(PMUSIM_SHOULD_START, (long)initcall, 0)) {
      initcall();
    }
  }
}

long pmusim_boot(void) {
  identify_this_cpu();
  boot_cpu_data = cpu_data(0);
  set_cpu_online(0, true);
  radix_tree_init();
  perf_event_init();
  setup_cgroups();
  setup_nmi_handlers();
  run_initcalls(pmusim_early_initcalls, pmusim_later_initcalls);
  for (unsigned int cpu = 1; cpu < machine.cpus; cpu++) {
    int error = bring_up_cpu(cpu);

    if (error) {
      return error;
    }
  }
  run_initcalls(pmusim_later_initcalls, pmusim_initcalls_end);
  system_state = SYSTEM_RUNNING;
  return return_to_user(0);
}
