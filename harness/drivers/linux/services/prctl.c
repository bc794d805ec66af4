/* prctl(PR_TASK_PERF_EVENTS_ENABLE) and its opposite. */
#include <linux/perf_event.h>

#include "services.h"

long pmusim_prctl(long enable) {
  return return_to_user(enable ? perf_event_task_enable() : perf_event_task_disable());
}
