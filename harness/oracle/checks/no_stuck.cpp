#include "harness/oracle/checks/no_stuck.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/oracle/checks/periods.h"
#include "harness/records/excess.h"

namespace pmusim::checks {

void NoStuck::on(Witness& witness, const record::Opened& opened) {
  periods_[opened.event] = witness.facts[opened.event].period;
}

void NoStuck::on(Witness& witness, const record::PeriodChanged& change) {
  periods_[change.event] = witness.facts[change.event].period != 0 ? change.period.value_or(0) : 0;
}

void NoStuck::on(Witness& witness, const record::Worked& worked) {
  const std::string& name = witness.name(worked.event);
  if (worked.counted < worked.wanted && !worked.is_excused) {
    witness.report({Check::no_stuck, worked.event,
                    fmt::format("{} is on, but counted {} of {} occurrences{}", name,
                                count_text(worked.counted), count_text(worked.wanted),
                                worked.was_running ? "" : ": it has no running counter")});
  }
  const std::uint64_t period = periods_[worked.event];
  const std::uint64_t furthest =
      period == 0 ? kLongestArming : std::max(period, kHighestPeriodFloor);
  const std::uint64_t beyond = excess(worked.distance.value_or(0), furthest);
  if (worked.wanted > 0 && beyond > 0 &&
      !(witness.facts[worked.event].is_ibs() && beyond < kIbsFloor &&
        witness.allows(Allowance::ibs_floor))) {
    witness.report({Check::no_stuck, worked.event,
                    fmt::format("{} was not re-armed: its next overflow is {} occurrences away",
                                name, count_text(*worked.distance))});
  }
}

void NoStuck::on(Witness& witness, const record::Stray& stray) {
  const std::string owner = stray.last_owner
                                ? fmt::format("although {} is off", witness.name(*stray.last_owner))
                                : "for no event";
  witness.report({Check::no_stuck, stray.last_owner,
                  fmt::format("{} runs on {}", record::counter_name(stray.counter), owner)});
}

}  // namespace pmusim::checks
