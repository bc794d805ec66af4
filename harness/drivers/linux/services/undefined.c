/* What gcc calls where the driver does something undefined, as UBSAN reports it. The arguments are
 * laid out by gcc. */
#include "services.h"

struct integer_type {
  u16 kind;
  u16 info; /* the logarithm of its width, above a bit that is set if it is signed */
  char name[];
};

struct operation {
  const char* file;
  u32 place[2]; /* the toolchain clears it; the backtrace has the line */
  const struct integer_type* left;
  const struct integer_type* right;
};

static unsigned int width_of(const struct integer_type* type) {
  return 1U << (type->info >> 1);
}

/* A value wider than a register is passed by its address. */
static long value_of(const struct integer_type* type, long passed) {
  if (width_of(type) > BITS_PER_LONG) {
    return *(const long*)passed;
  }
  return type->info & 1 ? sign_extend64(passed, width_of(type) - 1) : passed;
}

ANY_PROTOTYPE(void, __ubsan_handle_out_of_bounds_abort, const struct operation* use, long index) {
  report(PMUSIM_CRASH, "index %ld is outside an array of type %s", value_of(use->right, index),
         use->left->name);
}

ANY_PROTOTYPE(void, __ubsan_handle_shift_out_of_bounds_abort, const struct operation* shift,
              long value, long places) {
  report(PMUSIM_CRASH, "shift of a value of %u bits by %ld places", width_of(shift->left),
         value_of(shift->right, places));
}
