#pragma once

#include <string_view>

namespace pmusim {

// What the steps in an injection's `do` came to in one run. Neither is set if none of them ran.
struct Effect {
  bool has_acted = false;
  std::string_view why_idle;  // of a step that did nothing; it lasts until a power cycle
};

}  // namespace pmusim
