#include "../accessors.h"

volatile long other;
volatile long rounds = 3;
long value = 5;

INLINED void inlined_step(long base) {
  stage = base + 1;
  read_counter(0);
  stage = base + 2;
}

static CALLED void called_step(long base) {
  stage = base + 1;
  read_counter(1);
  stage = base + 2;
}

void (*volatile step_pointer)(long) = called_step;

INLINED void inlined_caller(void) {
  called_step(40);
}

void steps(void) {
  stage = 1;
  inlined_step(10);
  stage = 2;
  called_step(20);
  stage = 3;
  step_pointer(30);
  stage = 4;
  inlined_caller();
  inlined_step(50);
  inlined_step(60);
  amd_update();
}

void registers(void) {
  stage = read_register(0x38e) + 1;
  write_register(0x390, 1);
  stage = 2;
  write_register(0x38f, value);
  stage = 3;
}

#define TWO_STORES(first) \
  do {                    \
    stage = (first);      \
    if (rounds > 1) {     \
      stage = 1 + stage;  \
    }                     \
  } while (0)

void loops(void) {
  for (long round = 1; round <= rounds; round++) {
    TWO_STORES(round * 10);
    other = round;
  }
  long left = 3;
  do {
    inlined_step(100 * left);
  } while (--left + other > 3);
  stage = 9;
}

INLINED void count_to_four(long* word) {
  do {
    stage = ++*word;
    asm volatile("" : : : "memory");
  } while (*word % 4 != 0);
}

void spins(void) {
  value = 0;
  count_to_four(&value);
  count_to_four(&value);
}

void joins(void) {
  if (__builtin_expect(rounds > 5, 1)) {
    other = 2;
    asm volatile("# skipped");
  }
  stage = 1;
}

static CALLED long sum_of_three(long first, long second, long third) {
  stage = 22;
  return first + second + third;
}

void statements(void) {
  stage = 20;
  /* A comment has no code. */

  stage = sum_of_three(other + 1,  // wrapped
                       rounds - 3, rounds + 19);
  other = 1;
  stage = 24;
  other = 1;
  stage = read_once(&rounds);
}

static CALLED long without_points(long number) {
  return number * number;
}

void services(long number) {
  stage = 1;
  service();
  stage = without_points(number);
  __SCT__hook();
  stage = 2;
}

CALLED void recursive(long depth) {
  stage = depth;
  if (depth > 0) {
    recursive(depth - 1);
  }
  stage = depth + 10;
}

__attribute__((cold)) CALLED void complain(void) {
  other = 0;
}

/* GCC inlines the first test and makes a .part of the rest, and a .cold of the complaint. */
static void split(long number) {
  if (__builtin_expect(number < 2, 1)) {
    return;
  }
  stage = number;
  if (number == 3) {
    complain();
    stage = 33;
  }
  TWO_STORES(number + 40);
  TWO_STORES(number + 50);
  service();
  other = 0;
  service();
  TWO_STORES(number + 60);
}

void splits(void) {
  split(rounds - 2);
  split(rounds - 1);
  split(rounds);
}
