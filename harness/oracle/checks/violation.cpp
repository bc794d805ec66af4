#include "harness/oracle/checks/violation.h"

#include <algorithm>

namespace pmusim {

void add_violation(std::vector<Violation>& violations, Violation violation) {
  const bool is_known = std::ranges::any_of(violations, [&](const Violation& known) {
    return known.check == violation.check && known.event == violation.event;
  });
  if (!is_known) {
    violations.push_back(std::move(violation));
  }
}

}  // namespace pmusim
