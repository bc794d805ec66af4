#pragma once

#include "harness/machine/calls/caller.h"

// The life of an event, from its entry in the table to close().
namespace pmusim::calls {

// See EventTable::add().
void add_event(Machine& machine, EventIndex event, EncodedEvent encoded);

std::int64_t open(const Caller& caller, EventIndex event, bool is_enabled);  // and maps its ring
// With a program's own arguments, which must mean what the event says. Maps nothing.
std::int64_t open_verbatim(const Caller& caller, EventIndex event, const Arguments& arguments);
// For PMUSIM_EVENT_CREATED, with the words of that request.
void note_created(Machine& machine, unsigned cpu, NewEvent created, const Arguments& words);

std::int64_t mmap(const Caller& caller, EventIndex event, std::uint64_t data_pages);
// An event lives while it has a descriptor or a mapping.
std::int64_t dup(const Caller& caller, EventIndex event);
std::int64_t close_descriptor(const Caller& caller, EventIndex event);
std::int64_t close(const Caller& caller, EventIndex event);  // all of both

}  // namespace pmusim::calls
