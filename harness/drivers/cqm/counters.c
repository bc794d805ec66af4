/* The monitoring registers. */
#include "cqm.h"

#define QM_EVTSEL 0xc8d
#define QM_CTR 0xc8e
#define PQR_ASSOC 0xc8f

#define GENU 0x756e6547 /* how Intel's vendor name starts */
#define HAS_MONITORING (1U << 12)
#define HAS_BANDWIDTH_EVENTS 0x6U
#define BASE_WIDTH 24

static unsigned int rmids;
static uint64_t bytes_per_unit;
static uint64_t counter_mask;

/* The design knows nothing of AMD's counters, which can be unavailable. */
bool find_counters(void) {
  if (cpuid(0, 0).ebx != GENU || !(cpuid(7, 0).ebx & HAS_MONITORING)) {
    return false;
  }
  const struct pmusim_cpuid l3 = cpuid(0xf, 1);

  rmids = l3.ecx + 1;
  bytes_per_unit = l3.ebx;
  counter_mask = (1UL << (BASE_WIDTH + (l3.eax & 0xff))) - 1;
  return (l3.edx & HAS_BANDWIDTH_EVENTS) == HAS_BANDWIDTH_EVENTS;
}

unsigned int rmid_count(void) {
  return rmids;
}

unsigned int domain_count(void) {
  return (pmusim_machine()->cpus - 1) / pmusim_machine()->threads_per_l3 + 1;
}

unsigned int this_domain(void) {
  return pmusim_this_cpu() / pmusim_machine()->threads_per_l3;
}

void load_rmid(unsigned int rmid) {
  wrmsr(PQR_ASSOC, rmid);
}

uint64_t read_counter(unsigned int rmid, unsigned long event_number) {
  /* The timer must not select another counter in between. */
  const uint64_t flags = pmusim_disable_interrupts();

  wrmsr(QM_EVTSEL, (uint64_t)rmid << 32 | event_number);
  const uint64_t value = rdmsr(QM_CTR);

  pmusim_restore_interrupts(flags);
  return value;
}

uint64_t bytes_between(uint64_t earlier, uint64_t later) {
  return ((later - earlier) & counter_mask) * bytes_per_unit;
}
