#pragma once

#include "harness/machine/calls/caller.h"

// The ways to hear from an event: read(), poll(), SIGIO, and RDPMC with its mapped page.
namespace pmusim::calls {

// Leaves what it read in the caller's buffer.
std::int64_t read(const Caller& caller, EventIndex event, std::uint64_t most_bytes = ~0ULL);
std::int64_t poll(const Caller& caller, EventIndex event);  // never waits
std::int64_t fasync(const Caller& caller, EventIndex event, bool is_on);
std::int64_t rdpmc(const Caller& caller, const step::Call& step, const Place& place);

}  // namespace pmusim::calls
