/*
 * Parts of the kernel that perf calls on its ordinary paths and that this machine does not have.
 * Each answers as the real one does without its hardware. Anything else that is missing needs no
 * entry here: using it stops the run as "not modelled".
 */
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <linux/random.h>
#include <linux/reboot.h>

#include "services.h"

/* Declared in the driver's private header. */
void intel_bts_enable_local(void);
void intel_bts_disable_local(void);
int intel_bts_interrupt(void);
int is_intel_pt_event(struct perf_event* event);

/* The intel_bts, intel_pt, IBS and breakpoint PMUs never register, so they have no events. */
void intel_bts_enable_local(void) {}

void intel_bts_disable_local(void) {}

int intel_bts_interrupt(void) {
  return 0;
}

int is_intel_pt_event(struct perf_event* event) {
  return 0;
}

u32 get_ibs_caps(void) {
  return 0;
}

int init_hw_breakpoint(void) {
  return 0;
}

/* Only registers a callback; asking for a deferred unwind is not modelled. */
ANY_PROTOTYPE(int, unwind_deferred_init, void* work, void* function) {
  return 0;
}

/* The machine never reboots. */
int register_reboot_notifier(struct notifier_block* notifier) {
  return 0;
}

/* Randomness never arrives, so %p prints a placeholder and no address reaches a trace. */
bool rng_is_initialized(void) {
  return false;
}

int execute_with_initialized_rng(struct notifier_block* notifier) {
  return 0;
}
