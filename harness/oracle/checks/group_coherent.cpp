#include "harness/oracle/checks/group_coherent.h"

#include <fmt/format.h>

namespace pmusim::checks {

void GroupCoherent::on(Witness& witness, const record::Worked& worked) {
  std::optional<record::Worked>& first = firsts_[worked.leader];
  if (!first || first->stretch != worked.stretch) {
    first = worked;
    return;
  }
  if (first->was_running != worked.was_running) {
    const record::Worked& running = worked.was_running ? worked : *first;
    const record::Worked& stopped = worked.was_running ? *first : worked;
    witness.report({Check::group_coherent, stopped.event,
                    fmt::format("{} stood still while {}, of the same group, was counting",
                                witness.name(stopped.event), witness.name(running.event))});
  }
}

}  // namespace pmusim::checks
