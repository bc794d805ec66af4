#include "harness/oracle/ledger.h"

namespace pmusim {

void Ledger::add(EventIndex event) {
  accounts.resize(machine_.events.size());
  accounts[event] = {new_truth(of(event))};
}

void Ledger::create(EventIndex event) {
  Account& account = accounts[event];
  account.zero = account.of_children = {};
  account.carried = 0;
  if (auto* bandwidth = std::get_if<BandwidthTruth>(&account.truth)) {
    bandwidth->reopen(of(event));
  } else {
    account.truth = new_truth(of(event));
  }
}

void Ledger::reset(EventIndex event, model::Cycle since, record::Range total_before) {
  const record::Range zero = kind(event).total_at_reset(of(event), since, total_before);
  const bool has_moved = zero.low != total_before.low || zero.high != total_before.high;
  accounts[event].zero =
      has_moved && machine_.allowances.apply(Allowance::reset_instant) ? zero : total_before;
  accounts[event].of_children = {};
  accounts[event].carried = 0;
}

void Ledger::add_to_root(EventIndex copy) {
  const record::Range own = truth(copy);
  record::Range& sum = accounts[machine_.events.root_of(copy)].of_children;
  sum = {sum.low + own.low, sum.high + own.high};
}

void Ledger::charge_traffic(unsigned cpu) {
  for (const EventIndex event : wanted_.state.rdt_events) {
    as<BandwidthTruth>(event).charge(of(event), cpu);
  }
}

record::Range Ledger::truth(EventIndex event) const {
  const record::Range all = total(event);
  const record::Range& zero = accounts[event].zero;
  const std::int64_t carried = accounts[event].carried;
  const std::uint64_t gained = std::max<std::int64_t>(carried, 0);
  const std::uint64_t given = gained - carried;
  return {excess(all.low + gained, zero.high + given), excess(all.high + gained, zero.low + given)};
}

std::uint64_t Ledger::best_truth(EventIndex event) const {
  std::uint64_t sum = accounts[event].of_children.high;
  for (const EventIndex each : machine_.events.with_children({event})) {
    sum += excess(truth(each).high, kind(each).tolerance(of(each)));
  }
  return sum;
}

}  // namespace pmusim
