/* Events, the RMIDs that they hold, and the timer that reads each counter before it can wrap. */
#include "cqm.h"

#define TIMER_NANOSECONDS 1000000000UL

#define FOR_EACH_EVENT(event)                                            \
  for (struct pmusim_event * (event) = pmusim_next_event(NULL); (event); \
       (event) = pmusim_next_event(event))

PMUSIM_FILES(PMUSIM_PMU("intel_cqm"), {"intel_cqm/events/total_bytes", "config=2"},
             {"intel_cqm/events/local_bytes", "config=3"});

static bool has_counters;
static long running_pids[PMUSIM_MAX_CPUS];

static bool has_same_target(const struct pmusim_event* one, const struct pmusim_event* other) {
  return one->asked.pid == other->asked.pid && one->asked.cpu == other->asked.cpu;
}

static bool is_target_on(const struct pmusim_event* event, unsigned int cpu) {
  return event->asked.pid == running_pids[cpu] || event->asked.cpu == cpu;
}

/* A task's RMID goes before its CPU's. */
static long reload_rmid(void* unused) {
  const uint64_t flags = pmusim_disable_interrupts();
  unsigned int rmid = NO_RMID;

  FOR_EACH_EVENT(event) {
    const unsigned int own = monitor_of(event)->counting_rmid;

    if (own != NO_RMID && is_target_on(event, pmusim_this_cpu()) &&
        (rmid == NO_RMID || event->asked.pid >= 0)) {
      rmid = own;
    }
  }
  load_rmid(rmid);
  pmusim_restore_interrupts(flags);
  return 0;
}

static void reload_for(const struct pmusim_event* event) {
  for (unsigned int cpu = 0; cpu < pmusim_machine()->cpus; cpu++) {
    if (is_target_on(event, cpu)) {
      pmusim_run_on(cpu, reload_rmid, NULL);
    }
  }
}

static bool is_held(unsigned int rmid) {
  FOR_EACH_EVENT(event) {
    if (monitor_of(event)->rmid == rmid) {
      return true;
    }
  }
  return false;
}

static unsigned int lowest_free_rmid(void) {
  for (unsigned int rmid = NO_RMID + 1; rmid < rmid_count(); rmid++) {
    if (!is_held(rmid)) {
      return rmid;
    }
  }
  return NO_RMID;
}

static void exchange_rmid(const struct pmusim_event* owner, unsigned int rmid) {
  FOR_EACH_EVENT(event) {
    if (has_same_target(event, owner)) {
      lose_rmid(event, ON_EXCHANGE);
      monitor_of(event)->rmid = rmid;
      if (monitor_of(event)->is_on) {
        gain_rmid(event, ON_EXCHANGE);
      }
    }
  }
  reload_for(owner);
}

long driver_recycle_rmid(struct pmusim_event* from, struct pmusim_event* to) {
  const unsigned int rmid = to ? monitor_of(from)->rmid : lowest_free_rmid();

  if (to && (rmid == NO_RMID || has_same_target(from, to))) {
    return -EINVAL;
  }
  if (rmid == NO_RMID) {
    return -ENOSPC;
  }
  if (to) {
    exchange_rmid(from, NO_RMID);
  }
  exchange_rmid(to ? to : from, rmid);
  return 0;
}

long driver_init(void) {
  has_counters = find_counters();
  return 0;
}

long driver_init_cpu(void) {
  running_pids[pmusim_this_cpu()] = pmusim_current_pid();
  if (pmusim_this_cpu() % pmusim_machine()->threads_per_l3 == 0) {
    pmusim_set_timer(TIMER_NANOSECONDS);
  }
  return 0;
}

static const struct pmusim_event* sibling_of(const struct pmusim_event* fresh) {
  FOR_EACH_EVENT(event) {
    if (has_same_target(event, fresh)) {
      return event;
    }
  }
  return NULL;
}

long driver_open(struct pmusim_event* event) {
  if (!pmusim_is_pmu(event, "intel_cqm")) {
    return -ENOENT;
  }
  if (!has_counters) {
    return -ENODEV;
  }
  const struct pmusim_event* sibling = sibling_of(event);
  const unsigned int rmid = sibling ? monitor_of(sibling)->rmid : lowest_free_rmid();

  if (!sibling && rmid == NO_RMID) {
    return -ENOSPC;
  }
  event->data =
      pmusim_alloc(sizeof(struct monitor) + domain_count() * sizeof(struct sample), sizeof(long));
  event->is_read_anywhere = true;
  monitor_of(event)->rmid = rmid;
  return 0;
}

long driver_enable(struct pmusim_event* event) {
  monitor_of(event)->is_on = true;
  gain_rmid(event, ON_ENABLE_OR_DISABLE);
  reload_for(event);
  return 0;
}

void driver_disable(struct pmusim_event* event) {
  monitor_of(event)->is_on = false;
  lose_rmid(event, ON_ENABLE_OR_DISABLE);
  update_count(event);
  reload_for(event);
}

uint64_t driver_read(struct pmusim_event* event) {
  update_count(event);
  return event->count;
}

/* The timer walks the list of events, which holds this one until the call returns. */
void driver_close(struct pmusim_event* event) {
  static struct monitor closed;
  void* data = event->data;

  __atomic_store_n(&event->data, &closed, __ATOMIC_SEQ_CST);
  pmusim_free(data);
}

void driver_switch(long previous_pid, long next_pid) {
  running_pids[pmusim_this_cpu()] = next_pid;
  if (has_counters) {
    reload_rmid(NULL);
  }
}

void driver_timer(void) {
  FOR_EACH_EVENT(event) {
    sample_this_domain(event);
  }
  pmusim_set_timer(pmusim_now() + TIMER_NANOSECONDS);
}
