#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/machine/setup.h"
#include "harness/report/c_program/c_events.h"

// The scenario's steps as the C program's tables.
namespace pmusim::c_program {

struct CSteps {
  std::string tables;                 // the last is `steps`
  std::set<std::string> parts;        // that the runtime needs, such as WITH_RINGS
  std::vector<std::string> unforced;  // a step, and what the program does in its place
  std::vector<std::string> changes;   // to the machine
  bool unplugs = false;
  bool has_expectations = false;
};

CSteps c_steps(const Setup& setup, const std::vector<CEvent>& events);

}  // namespace pmusim::c_program
