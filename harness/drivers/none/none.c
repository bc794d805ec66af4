/* No driver: a scenario has the hardware to itself. */
#include <pmusim.h>

/* For `poke` steps and the DS areas that they build. */
#define SCRATCH_START 0x50000000UL
#define SCRATCH_SIZE 0x100000UL

long driver_init(void) {
  pmusim_unpoison((const void*)SCRATCH_START, SCRATCH_SIZE);
  return 0;
}

/* Unlike the kit's, this leaves LVTPC as the PMI left it. */
long pmusim_nmi(unsigned long ip, long user) {
  return 0;
}
