#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness/drivers/symbols/ranges.h"

namespace pmusim::symbols {

// One copy of the code that an anchor names: a statement, a function, or a call of service code.
struct Region {
  Ranges code;
  // If not 0, starts with one key make a single pass until another boundary comes between them. A
  // statement can have several, as a macro or the head of a `for` has.
  int pass_key = 0;
  bool needs_caller = false;  // it counts only if a caller is the anchor's function
  Address trampoline = 0;     // it counts only if this static call leads to the anchor's callee
  bool is_namesake = false;   // a static call that has the name of a function of the driver
};

// The place just ahead of an instruction.
struct Boundary {
  Address address = 0;
  std::optional<std::size_t> region;  // what starts here; if nothing, another statement does
};

struct Regions {
  std::vector<Region> regions;
  std::vector<Boundary> boundaries;  // those at one address are in the order they are crossed
};

}  // namespace pmusim::symbols
