#include "harness/search/shrink/assumption.h"

#include <fmt/format.h>

namespace pmusim {

std::string Assumption::text() const {
  switch (kind) {
    case Kind::choice:
      return fmt::format("{} is {}", name, value);
    case Kind::default_choice:
      return fmt::format("{} is {}, the default, and not {}", name, value,
                         fmt::join(harmless_values, " or "));
    case Kind::held_pmi:
      return "a PMI can arrive late";
    default:
      return fmt::format("{} can count inside driver code, in spite of :u", name);
  }
}

}  // namespace pmusim
