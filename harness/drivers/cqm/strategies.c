/* The ways to keep an event's count while its RMIDs come and go. */
#include "cqm.h"

/* In the order of the option's words. */
enum strategy { DELTA_LOOP, OVERWRITE, RC_COUNT, DELTA_NO_LAST_READ, DELTA_NO_RESEED };

PMUSIM_OPTIONS({"strategy", "delta-loop overwrite rc-count delta-no-last-read delta-no-reseed",
                "How a count survives the loss of an RMID"});

struct visit {
  struct pmusim_event* event;
  unsigned int rmid;
};

static enum strategy strategy(void) {
  return pmusim_option("strategy");
}

static bool keeps_totals(void) {
  return strategy() == OVERWRITE || strategy() == RC_COUNT;
}

static struct sample* sample_here(const struct visit* visit) {
  return &monitor_of(visit->event)->domains[this_domain()];
}

static uint64_t counter_of(const struct visit* visit) {
  return read_counter(visit->rmid, visit->event->asked.config);
}

static long seed(void* visit) {
  struct sample* sample = sample_here(visit);

  sample->previous = counter_of(visit);
  sample->total = 0;
  return 0;
}

/* Returns the domain's total. */
static long add_to_total(void* visit) {
  struct sample* sample = sample_here(visit);
  const uint64_t flags = pmusim_disable_interrupts();

  while (__atomic_test_and_set(&sample->is_locked, __ATOMIC_ACQUIRE)) {
    pmusim_pause();
  }
  const uint64_t now = counter_of(visit);
  const uint64_t total = sample->total + bytes_between(sample->previous, now);

  sample->previous = now;
  sample->total = total;
  __atomic_clear(&sample->is_locked, __ATOMIC_RELEASE);
  pmusim_restore_interrupts(flags);
  return total;
}

static long add_delta(void* argument) {
  const struct visit* visit = argument;
  uint64_t* previous = &sample_here(visit)->previous;
  uint64_t before, now;

  do {
    before = __atomic_load_n(previous, __ATOMIC_RELAXED);
    now = counter_of(visit);
  } while (!__sync_bool_compare_and_swap(previous, before, now));
  __atomic_fetch_add(&visit->event->count, bytes_between(before, now), __ATOMIC_RELAXED);
  return 0;
}

/* Returns the sum of the results. */
static uint64_t in_each_domain(long (*function)(void*), struct pmusim_event* event,
                               unsigned int rmid) {
  struct visit visit = {event, rmid};
  uint64_t sum = 0;

  for (unsigned int domain = 0; rmid != NO_RMID && domain < domain_count(); domain++) {
    const unsigned int first_cpu = domain * pmusim_machine()->threads_per_l3;

    sum += pmusim_run_on(domain == this_domain() ? pmusim_this_cpu() : first_cpu, function, &visit);
  }
  return sum;
}

static unsigned int counting_rmid(const struct pmusim_event* event) {
  return __atomic_load_n(&monitor_of(event)->counting_rmid, __ATOMIC_ACQUIRE);
}

static void mark_rmid(struct pmusim_event* event, unsigned int rmid) {
  __atomic_store_n(&monitor_of(event)->counting_rmid, rmid, __ATOMIC_RELEASE);
}

void update_count(struct pmusim_event* event) {
  const unsigned int rmid = counting_rmid(event);

  if (!keeps_totals()) {
    in_each_domain(add_delta, event, rmid);
  } else if (strategy() == RC_COUNT) {
    const uint64_t total = in_each_domain(add_to_total, event, rmid);

    event->count = monitor_of(event)->recycled_bytes + total;
  } else if (rmid != NO_RMID) {
    event->count = in_each_domain(add_to_total, event, rmid);
  }
}

void sample_this_domain(struct pmusim_event* event) {
  struct visit visit = {event, counting_rmid(event)};

  if (visit.rmid != NO_RMID) {
    (keeps_totals() ? add_to_total : add_delta)(&visit);
  }
}

void gain_rmid(struct pmusim_event* event, enum occasion occasion) {
  const unsigned int rmid = monitor_of(event)->rmid;

  if (occasion != ON_EXCHANGE || strategy() != DELTA_NO_RESEED) {
    in_each_domain(seed, event, rmid);
  }
  mark_rmid(event, rmid);
}

void lose_rmid(struct pmusim_event* event, enum occasion occasion) {
  if (strategy() == RC_COUNT) {
    monitor_of(event)->recycled_bytes += in_each_domain(add_to_total, event, counting_rmid(event));
  } else if (occasion != ON_EXCHANGE || strategy() < DELTA_NO_LAST_READ) {
    update_count(event);
  }
  mark_rmid(event, NO_RMID);
}
