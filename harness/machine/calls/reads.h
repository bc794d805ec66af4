#pragma once

#include "harness/machine/calls/caller.h"

// The two ways to read an event: read(), and RDPMC with the event's mapped page.
namespace pmusim::calls {

// Leaves what it read in the caller's buffer.
std::int64_t read(const Caller& caller, EventIndex event, std::uint64_t most_bytes = ~0ULL);
std::int64_t rdpmc(const Caller& caller, const step::Call& step, const Place& place);

}  // namespace pmusim::calls
