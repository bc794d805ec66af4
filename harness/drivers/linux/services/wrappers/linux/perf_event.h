/* Follows the kernel's header in the driver's files. It makes the assertion on groups real, and
 * the checks of DEBUG_PREEMPT. */
#ifndef PMUSIM_WRAPPERS_PERF_EVENT_H
#define PMUSIM_WRAPPERS_PERF_EVENT_H

#include_next <linux/perf_event.h>

#include "pmusim_debug.h"

#undef lockdep_assert_event_ctx
#define lockdep_assert_event_ctx(event) \
  pmusim_in_c_file(                     \
      pmusim_call(pmusim_assert_group_is_stable, event, "lockdep_assert_event_ctx(" #event ")"))

#define pmusim_check_cpu()                                                           \
  pmusim_in_c_file(({                                                                \
    asm volatile __inline("call pmusim_check_that_cpu_stays" : ASM_CALL_CONSTRAINT); \
  }))

#undef smp_processor_id
#undef this_cpu_ptr
#define smp_processor_id() (pmusim_check_cpu(), __smp_processor_id())
#define this_cpu_ptr(pointer) (pmusim_check_cpu(), raw_cpu_ptr(pointer))
#define __this_cpu_preempt_check(operation) pmusim_check_cpu()

#endif
