/* CPU hotplug: each registered callback runs in its order, on its CPU and in its context. */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/perf_event.h>

#include "services.h"

typedef int (*hotplug_callback)(unsigned int cpu);

struct hotplug_step {
  hotplug_callback startup;
  hotplug_callback teardown;
};

struct cpumask __cpu_online_mask;
const DECLARE_BITMAP(cpu_all_bits, NR_CPUS) = CPU_BITS_ALL;
atomic_t __num_online_cpus;

DECLARE_RWSEM(cpu_hotplug_lock);

static struct hotplug_step steps[CPUHP_ONLINE] = {
    [CPUHP_AP_PERF_ONLINE] = {perf_event_init_cpu, perf_event_exit_cpu}, EARLY_PERF_HOTPLUG_STEP};

void set_cpu_online(unsigned int cpu, bool online) {
  __assign_bit(cpu, cpumask_bits(&__cpu_online_mask), online);
  atomic_add(online ? 1 : -1, &__num_online_cpus);
}

void cpus_read_lock(void) {
  down_read(&cpu_hotplug_lock);
}

void cpus_read_unlock(void) {
  up_read(&cpu_hotplug_lock);
}

ANY_PROTOTYPE(int, lockdep_is_cpus_held, void) {
  return is_rwsem_held(&cpu_hotplug_lock, false);
}

void lockdep_assert_cpus_held(void) {
  if (system_state == SYSTEM_RUNNING && !is_rwsem_held(&cpu_hotplug_lock, false)) {
    report(PMUSIM_WARNING, "lockdep_assert_cpus_held() does not hold");
  }
}

static long run_on(unsigned int cpu, long (*function)(long), long argument) {
  return cpu == smp_processor_id()
             ? function(argument)
             : pmusim_host_call(PMUSIM_RUN_ON, cpu, (long)function, argument, 0);
}

static long call_here(long callback) {
  long result;

  this_cpu_write(bound_task, current);
  result = ((hotplug_callback)callback)(smp_processor_id());
  this_cpu_write(bound_task, NULL);
  return result;
}

static long call_here_atomically(long callback) {
  long result;

  local_irq_disable();
  result = call_here(callback);
  local_irq_enable();
  return result;
}

/* Early states run on the controlling CPU, the middle ones with interrupts off. */
static int invoke(enum cpuhp_state state, hotplug_callback callback, unsigned int cpu) {
  if (!callback) {
    return 0;
  }
  if (state <= CPUHP_BRINGUP_CPU) {
    return callback(cpu);
  }
  return run_on(cpu, state < CPUHP_AP_ONLINE ? call_here_atomically : call_here, (long)callback);
}

static void tear_down_on_cpus_below(enum cpuhp_state state, unsigned int limit) {
  for (unsigned int cpu = 0; cpu < limit; cpu++) {
    if (cpu_online(cpu)) {
      invoke(state, steps[state].teardown, cpu);
    }
  }
}

void __cpuhp_remove_state(enum cpuhp_state state, bool run_teardown) {
  tear_down_on_cpus_below(state, run_teardown ? nr_cpu_ids : 0);
  steps[state] = (struct hotplug_step){};
}

int __cpuhp_setup_state(enum cpuhp_state state, const char* name, bool run_startup,
                        hotplug_callback startup, hotplug_callback teardown, bool multi_instance) {
  if (multi_instance || state == CPUHP_AP_ONLINE_DYN || state == CPUHP_BP_PREPARE_DYN) {
    not_modelled("a dynamic or multi-instance hotplug state");
  }
  steps[state] = (struct hotplug_step){startup, teardown};
  for (unsigned int cpu = 0; run_startup && cpu < nr_cpu_ids; cpu++) {
    const int error = cpu_online(cpu) ? invoke(state, startup, cpu) : 0;

    if (error) {
      tear_down_on_cpus_below(state, cpu);
      __cpuhp_remove_state(state, false);
      return error;
    }
  }
  return 0;
}

/* What a CPU does for itself before any callback. Setting up its APIC unmasks the PMI. */
static long start_this_cpu(long unused) {
  identify_this_cpu();
  perf_events_lapic_init();
  return 0;
}

static void tear_down_from(enum cpuhp_state highest, unsigned int cpu) {
  for (int state = highest; state > CPUHP_OFFLINE; state--) {
    if (state == CPUHP_AP_ONLINE) {
      /* Stands for stop_machine(): no CPU is inside an atomic section while this one leaves. */
      synchronize_rcu();
      set_cpu_online(cpu, false);
      set_siblings_of(cpu, false);
      adopt_hrtimers_of(cpu);
    }
    invoke(state, steps[state].teardown, cpu);
  }
}

int bring_up_cpu(unsigned int cpu) {
  for (int state = CPUHP_OFFLINE + 1; state < CPUHP_ONLINE; state++) {
    const int error = invoke(state, steps[state].startup, cpu);

    if (error) {
      tear_down_from(state - 1, cpu);
      return error;
    }
    if (state == CPUHP_BRINGUP_CPU) {
      run_on(cpu, start_this_cpu, 0);
    } else if (state == CPUHP_AP_ONLINE) {
      set_cpu_online(cpu, true);
    }
  }
  return 0;
}

long pmusim_set_online(long cpu, long online) {
  long result = 0;

  down_write(&cpu_hotplug_lock);
  if (online && !cpu_online(cpu)) {
    result = bring_up_cpu(cpu);
  } else if (!online && cpu_online(cpu)) {
    tear_down_from(CPUHP_ONLINE - 1, cpu);
  }
  up_write(&cpu_hotplug_lock);
  return return_to_user(result);
}
