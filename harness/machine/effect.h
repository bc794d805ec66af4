#pragma once

#include <string_view>

namespace pmusim {

// Whether the steps in an injection's `do` did anything in one run. Empty if none of them ran.
struct Effect {
  bool has_acted = false;
  std::string_view why_idle;  // of a step that did nothing; it lasts until a power cycle
};

}  // namespace pmusim
