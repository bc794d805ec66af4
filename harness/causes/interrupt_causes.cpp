#include "harness/causes/mechanisms.h"

namespace pmusim::causes {

std::optional<Cause> cause_in_interrupt(const Inquiry& /*inquiry*/) {
  return std::nullopt;
}

}  // namespace pmusim::causes
