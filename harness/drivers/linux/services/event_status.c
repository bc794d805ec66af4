/* What the checks may know of an event. It is read from the event itself, not from cpu_hw_events.
 */
#include <linux/perf_event.h>

#include "services.h"

#define THROTTLED_INTERRUPTS (~0ULL)

const unsigned long pmusim_offset_of_state = offsetof(struct perf_event, state);

/* An IBS sampler has its count in its control register. */
static unsigned long counter_register_of(const struct hw_perf_event* hw) {
  if (!hw->event_base) {
    return hw->config_base;
  }
  return hw->idx >= 0 ? hw->event_base : 0;
}

long pmusim_event_status(const void* handle, struct pmusim_event_status* status) {
  struct perf_event* event = (struct perf_event*)handle;
  struct perf_event* leader = event->group_leader;
  /* An event that is being freed may outlive its context. */
  struct task_struct* task =
      event->ctx && atomic_long_read(&event->refcount) > 0 ? event->ctx->task : NULL;
  const bool is_hardware = !is_software_event(event);
  /* A group that is moving to another PMU still points to the context that it has left. */
  const bool is_waiting =
      leader->state == PERF_EVENT_STATE_INACTIVE && (leader->attach_state & PERF_ATTACH_CONTEXT) &&
      rotation_context_of(leader) && rotation_context_of(leader)->rotate_necessary;

  *status = (struct pmusim_event_status){
      .cpu = event->oncpu,
      .counter_msr = is_hardware ? counter_register_of(&event->hw) : 0,
      .config = is_hardware ? event->hw.config : 0,
      .stopped = (event->hw.state & PERF_HES_STOPPED) != 0,
      .throttled = event->hw.interrupts == THROTTLED_INTERRUPTS,
      /* A pinned group that does not fit goes into the error state. */
      .crowded_out = is_waiting || (leader->attr.pinned && leader->state == PERF_EVENT_STATE_ERROR),
      .turn_ms = is_waiting ? rotation_context_of(leader)->pmu->hrtimer_interval_ms : 0,
      .id = event->id,
      .pid = IS_ERR_OR_NULL(task) ? 0 : task->pid,
  };
  return 0;
}
