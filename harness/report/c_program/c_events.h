#pragma once

#include <string>
#include <vector>

#include "harness/machine/view.h"

// The scenario's events as the C program's variables.
namespace pmusim::c_program {

struct CEvent {
  std::string variable;
  std::string definition;
  std::string kind;           // of the program's `enum kind`
  bool is_left_out = false;   // as pmusim leaves it out
  bool needs_vendor = false;  // its encoding means nothing on the other vendor's processors
};

// `machine` has run the scenario, so it holds the attributes that the driver was given.
std::vector<CEvent> c_events(const MachineView& machine);

}  // namespace pmusim::c_program
