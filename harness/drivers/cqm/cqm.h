/*
 * A rendering of the design of the perf driver that once recycled RMIDs, and of two repairs that
 * were proposed for it. It is not Linux's source. docs/rdt.md describes it.
 */
#ifndef CQM_H
#define CQM_H

#include <pmusim.h>

/* It is the RMID of all that nobody monitors. */
#define NO_RMID 0

/* An event's view of its RMID in one L3 domain. */
struct sample {
  uint64_t previous; /* the counter when it was last read */
  uint64_t total;    /* bytes since the event got the RMID */
  bool is_locked;
};

struct monitor {
  unsigned int rmid;          /* the same for all events of one task or CPU */
  unsigned int counting_rmid; /* what readers go by: NO_RMID while it is off */
  bool is_on;
  uint64_t recycled_bytes; /* rc-count: the totals of the RMIDs that it has lost */
  struct sample domains[];
};

static inline struct monitor* monitor_of(const struct pmusim_event* event) {
  return event->data;
}

/* counters.c */
bool find_counters(void);
unsigned int rmid_count(void);
unsigned int domain_count(void);
unsigned int this_domain(void);
void load_rmid(unsigned int rmid);
uint64_t read_counter(unsigned int rmid, unsigned long event_number);
uint64_t bytes_between(uint64_t earlier, uint64_t later);

/* strategies.c */
enum occasion { ON_ENABLE_OR_DISABLE, ON_EXCHANGE };
void gain_rmid(struct pmusim_event* event, enum occasion occasion);
void lose_rmid(struct pmusim_event* event, enum occasion occasion);
void update_count(struct pmusim_event* event);
void sample_this_domain(struct pmusim_event* event);

#endif
