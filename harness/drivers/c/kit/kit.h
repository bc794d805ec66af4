/* What the kit's files share. */
#ifndef PMUSIM_KIT_H
#define PMUSIM_KIT_H

#include "pmusim.h"

#pragma weak driver_init
#pragma weak driver_init_cpu
#pragma weak driver_open
#pragma weak driver_enable
#pragma weak driver_disable
#pragma weak driver_read
#pragma weak driver_reset
#pragma weak driver_set_period
#pragma weak driver_close
#pragma weak driver_recycle_rmid
#pragma weak driver_switch
#pragma weak driver_tick
#pragma weak driver_timer
#pragma weak driver_nmi

/* A driver may replace such an entry of the machine with its own. */
#define REPLACEABLE __attribute__((weak))

#define HOST(request, a, b) pmusim_host_call(request, (long)(a), (long)(b), 0, 0)

static inline long not_modelled(const char* what) {
  return HOST(PMUSIM_REPORT, PMUSIM_NOT_MODELLED, what);
}

/* The driver's function of that name; the run ends if it has none. */
#define NEEDED(function) ((function) ? 0 : not_modelled(#function), function)

unsigned int pmusim_kit_cpu_of_task(long pid);
unsigned long pmusim_kit_interrupted_ip(void);

/* Returns what follows `prefix` in `text`, or NULL if it does not start so. */
const char* pmusim_kit_after(const char* text, const char* prefix);
bool pmusim_kit_equal(const char* one, const char* other);
/* Cuts the text short if need be, and returns its length. */
size_t pmusim_kit_print(char* buffer, size_t size, const char* format, ...);

#endif
