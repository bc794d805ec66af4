#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pmusim {

// Something that the hardware must do for a failure to happen.
struct Assumption {
  enum class Kind : std::uint8_t { choice, default_choice, held_pmi, kernel_mode };

  Kind kind;
  std::string name;   // of the choice, or the event that counts in kernel mode
  std::string value;  // of the choice
  std::vector<std::string> harmless_values;  // those of a default choice that end the failure

  std::string text() const;  // "pmi-skid is 40"
};

}  // namespace pmusim
