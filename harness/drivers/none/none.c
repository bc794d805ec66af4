/* No driver: a scenario has the hardware to itself. */
#include <pmusim.h>

/* Unlike the kit's, this leaves LVTPC as the PMI left it. */
long pmusim_nmi(unsigned long ip, long user) {
  return 0;
}
