// The events that tasks inherit, exchange and lose.
#pragma once

#include "harness/machine/machine.h"

namespace pmusim::calls {

// For PMUSIM_EVENT_INHERITED, in a fork on that CPU.
void note_inherited(Machine& machine, unsigned cpu, Address copy, Address opened);
// For PMUSIM_EVENTS_SWAPPED.
void note_swapped(Machine& machine, unsigned cpu);

// What an exec or an exit that has just ended does to the task's events.
void follow_exec(Machine& machine, TaskIndex task);
void follow_exit(Machine& machine, TaskIndex task);

void free_copy(Machine& machine, EventIndex copy);

}  // namespace pmusim::calls
