#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "harness/oracle/truth/kinds.h"

namespace pmusim {

// What each event's count should be: its truth, less what resets have taken away.
class Ledger {
 public:
  struct Account {
    AnyTruth truth;
    record::Range zero;         // the total at the last reset
    record::Range of_children;  // that have ended since
    std::int64_t carried = 0;   // from other events of its family, by `inherit_stat`
  };

  Ledger(const MachineView& machine, const Wanted& wanted) : machine_(machine), wanted_(wanted) {}

  void add(EventIndex event);
  void create(EventIndex event);
  // The driver has zeroed the count in a call that began at `since`, when total() was as given.
  void reset(EventIndex event, model::Cycle since, record::Range total_before);
  void add_to_root(EventIndex copy);  // which has ended
  void charge_traffic(unsigned cpu);  // see BandwidthTruth::charge()

  record::Range truth(EventIndex event) const;
  std::uint64_t best_truth(EventIndex event) const;  // one number for people, with its children's
  // As in Truth.
  record::Range total(EventIndex event) const { return kind(event).total(of(event)); }
  std::uint64_t age(EventIndex event) const { return kind(event).age(of(event)); }
  std::uint64_t toward_periods(EventIndex event) const {
    return kind(event).toward_periods(of(event));
  }

  template <typename Kind>
  Kind& as(EventIndex event) {
    return std::get<Kind>(accounts[event].truth);
  }
  // Null unless the event has counters of its own.
  CounterTruth* counter(EventIndex event) {
    return std::get_if<CounterTruth>(&accounts[event].truth);
  }
  Truth::Of of(EventIndex event) const { return {machine_, wanted_, event}; }

  std::vector<Account> accounts;

 private:
  const Truth& kind(EventIndex event) const {
    return std::visit([](const Truth& any) -> const Truth& { return any; }, accounts[event].truth);
  }

  const MachineView& machine_;
  const Wanted& wanted_;
};

}  // namespace pmusim
