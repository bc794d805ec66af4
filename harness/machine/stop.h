#pragma once

#include <string>

#include "harness/drivers/image/context.h"
#include "harness/drivers/include/pmusim_driver.h"

// What is thrown to end a run early. Simulation catches all of it.
namespace pmusim {

// The run cannot go on, and a record has said why.
struct Halted {};

// The run cannot show what the scenario asks for.
struct Inconclusive {
  std::string reason;
};

// What a query of the driver found.
struct Reported {
  pmusim_problem problem;
  std::string text;
  BlockOrigin origin;
};

}  // namespace pmusim
