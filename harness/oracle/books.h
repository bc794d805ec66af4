#pragma once

#include "harness/machine/events/rings.h"
#include "harness/machine/events/unmodelled.h"
#include "harness/oracle/auditor.h"
#include "harness/oracle/demand.h"
#include "harness/oracle/ledger.h"
#include "harness/oracle/watches.h"

namespace pmusim {

// All that the machine knows about events. None of it runs code under test.
struct Books {
  struct State {
    Demand::State demand;
    Ledger::State ledger;
    TrafficLedger::State traffic;
    Rings::State rings;
    Watches::State watches;
    Omissions omissions;
  };

  explicit Books(const Rig& rig)
      : demand(rig),
        ledger(rig, demand),
        auditor(rig, demand, ledger),
        rings(rig, demand),
        watches(rig, ledger, rings) {
    demand.before_change = [this] { ledger.traffic.catch_up(); };
  }

  State save() const {
    return {demand.state, ledger.state,  ledger.traffic.state,
            rings.state,  watches.state, omissions};
  }
  void restore(const State& saved) {
    demand.state = saved.demand;
    ledger.state = saved.ledger;
    ledger.traffic.state = saved.traffic;
    rings.state = saved.rings;
    watches.state = saved.watches;
    watches.abandon();
    omissions = saved.omissions;
  }

  Placement& placement() { return demand.state.placement; }

  Demand demand;
  Ledger ledger;
  Auditor auditor;
  Rings rings;
  Watches watches;
  Omissions omissions;
};

}  // namespace pmusim
