#pragma once

#include <string>
#include <vector>

#include "harness/machine/view.h"
#include "harness/report/provenance.h"
#include "harness/run/outcome.h"

// `run --c-program`: a scenario as one C file for a real machine. The file is a comment, the parts
// of runtime/ that the scenario needs, and tables of its events and steps.
namespace pmusim::c_program {

struct Program {
  std::string source;
  std::vector<std::string> unforced;  // each step that it cannot force, and what it does instead
};

// Throws InputError unless the scenario's driver is Linux's perf.
void check_is_for_linux(const Scenario& scenario);

// `machine` has just run the scenario, with that outcome.
Program make_program(const MachineView& machine, const Outcome& outcome,
                     const Provenance& provenance);

}  // namespace pmusim::c_program
