// The end of mappings, and their way through a fork.
#pragma once

#include <functional>

#include "harness/machine/calls/caller.h"

namespace pmusim::calls {

// These concern the latest mapping of the caller's process.
std::int64_t munmap(const Caller& caller, EventIndex event);
std::int64_t keep_at_fork(const Caller& caller, EventIndex event);

// Runs a call that removes all mappings of the caller's process.
std::int64_t unmapping_all(const Caller& caller, const std::function<std::int64_t()>& enter_driver);
void copy_mappings(Machine& machine, TaskIndex from, TaskIndex to);

}  // namespace pmusim::calls
