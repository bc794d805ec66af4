#include "accessors.h"

volatile long stage;

void service(void) {
  stage += 100;
}

void other_service(void) {
  stage += 1000;
}

/* A static call's trampoline, already pointed at its target. */
asm(".text\n"
    ".globl __SCT__hook\n"
    ".type __SCT__hook, @function\n"
    "__SCT__hook:\n"
    ".byte 0xe9\n"
    ".long other_service - . - 4\n"
    ".size __SCT__hook, . - __SCT__hook\n");
