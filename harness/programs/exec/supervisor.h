#pragma once

#include "harness/programs/exec/world.h"

namespace pmusim::exec {

// Runs the program's tasks in turn, one at a time, until the last has ended. Nothing but the
// program's own actions and its input decides who runs when. Throws MachineStopped.
void supervise(World& world);

// From then on a SIGTERM or SIGHUP for pmusim goes to that process, and what the terminal sends to
// all is left to the program.
void forward_signals_to(pid_t host);

}  // namespace pmusim::exec
