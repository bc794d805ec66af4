/* Three ways to load and update a CPU's masks. */
#include "hwpmc.h"

/* Volatile keeps the load and the store apart, which a compiler is free to do in any case. */
static uint64_t plain_load(uint64_t* mask) {
  return *(volatile uint64_t*)mask;
}

static void plain_store(uint64_t* mask, uint64_t value) {
  *(volatile uint64_t*)mask = value;
}

static void plain_set(uint64_t* mask, uint64_t bits) {
  plain_store(mask, plain_load(mask) | bits);
}

static void plain_clear(uint64_t* mask, uint64_t bits) {
  plain_store(mask, plain_load(mask) & ~bits);
}

static uint64_t plain_take(uint64_t* mask) {
  const uint64_t value = plain_load(mask);

  plain_store(mask, 0);
  return value;
}

const struct mask_operations plain_masks = {plain_load, plain_set, plain_clear, plain_take};

#define ATOMIC_MASKS(name, order)                           \
  static uint64_t name##_load(uint64_t* mask) {             \
    return __atomic_load_n(mask, order);                    \
  }                                                         \
  static void name##_set(uint64_t* mask, uint64_t bits) {   \
    __atomic_fetch_or(mask, bits, order);                   \
  }                                                         \
  static void name##_clear(uint64_t* mask, uint64_t bits) { \
    __atomic_fetch_and(mask, ~bits, order);                 \
  }                                                         \
  static uint64_t name##_take(uint64_t* mask) {             \
    return __atomic_exchange_n(mask, 0, order);             \
  }                                                         \
  const struct mask_operations name##_masks = {name##_load, name##_set, name##_clear, name##_take}

ATOMIC_MASKS(acquire, __ATOMIC_ACQUIRE);
ATOMIC_MASKS(seq_cst, __ATOMIC_SEQ_CST);
