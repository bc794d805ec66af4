#include "../accessors.h"

void amd_update(void) {
  stage = 70;
  read_counter(0);
  stage = 71;
}
