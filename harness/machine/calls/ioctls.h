#pragma once

#include <span>

#include "harness/machine/calls/caller.h"

// The calls that control open events.
namespace pmusim::calls {

std::int64_t ioctl(const Caller& caller, const step::Ioctl& request);
// PR_TASK_PERF_EVENTS_ENABLE or _DISABLE. It switches the events that the CPU's task has opened.
std::int64_t prctl(const Caller& caller, bool enables);
std::int64_t recycle_rmid(const Caller& caller, const step::RecycleRmid& recycle);

}  // namespace pmusim::calls
