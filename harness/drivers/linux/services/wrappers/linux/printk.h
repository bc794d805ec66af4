/*
 * Follows the kernel's header in the driver's files, and makes each print an aside (asides.c).
 *
 * A plain call would change the interrupt points around it: its arguments are loads, and the
 * compiler loads again after it what it had in registers. So the print goes in a branch that the
 * compiler takes for a dead end, and which therefore leaves the main path as it was.
 */
#ifndef PMUSIM_WRAPPERS_PRINTK_H
#define PMUSIM_WRAPPERS_PRINTK_H

#include_next <linux/printk.h>

__attribute__((noreturn, cold)) void pmusim_end_aside(void);

/* The barrier keeps the aside's loads from being merged with those of the main path. */
#define pmusim_aside(...)                                                                          \
  ({                                                                                               \
    __label__ pmusim_dead_end;                                                                     \
    asm __inline goto("movl $%l0, %%r11d\n\tcall pmusim_run_aside" : : : "r11" : pmusim_dead_end); \
    if (0) {                                                                                       \
    pmusim_dead_end:                                                                               \
      asm volatile("" : : : "memory");                                                             \
      __VA_ARGS__;                                                                                 \
      pmusim_end_aside();                                                                          \
    }                                                                                              \
  })

/* An aside's changes to local variables are undone, so `i++` makes it an ordinary call. */
#define pmusim_print(call, ...)                                                         \
  ({                                                                                    \
    if (__builtin_strstr(#__VA_ARGS__, "++") || __builtin_strstr(#__VA_ARGS__, "--")) { \
      call;                                                                             \
    } else {                                                                            \
      pmusim_aside(call);                                                               \
    }                                                                                   \
    0;                                                                                  \
  })

#undef printk
#define printk(format, ...) pmusim_print(_printk(format, ##__VA_ARGS__), __VA_ARGS__)

#undef printk_once
#define printk_once(format, ...)                   \
  pmusim_print(({                                  \
                 static bool pmusim_is_printed;    \
                 if (!pmusim_is_printed) {         \
                   pmusim_is_printed = true;       \
                   _printk(format, ##__VA_ARGS__); \
                 }                                 \
               }),                                 \
               __VA_ARGS__)

/* A trace has room for every message, and no console to wait for. */
#undef printk_ratelimited
#undef printk_deferred
#undef pr_debug
#undef pr_devel
#define printk_ratelimited printk
#define printk_deferred printk
#define pr_debug(format, ...) printk(KERN_DEBUG pr_fmt(format), ##__VA_ARGS__)
#define pr_devel pr_debug

#define dump_stack() pmusim_aside(dump_stack())

#endif
