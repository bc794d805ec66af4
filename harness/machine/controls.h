#pragma once

#include <functional>

#include "harness/machine/steps/settings.h"
#include "harness/machine/steps/system_calls.h"

namespace pmusim {

// What a step that no scenario holds is made with. See Simulation::improvise().
struct Controls {
  unsigned cpu;  // where the first task last ran
  Books& books;
  Cpus& cpus;
  Settings& settings;
  SystemCalls& calls;
  std::function<void(const Step&)> run;  // as a step nested in this one
};

}  // namespace pmusim
