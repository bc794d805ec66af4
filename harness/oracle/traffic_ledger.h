#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "harness/machine/rig.h"
#include "harness/oracle/demand.h"

namespace pmusim {

// The truth for bandwidth and occupancy events: the bytes that the model saw each CPU move, given
// to the events that the steps had on there. Hardware counts whole units for each RMID and domain,
// so the truth is a range.
class TrafficLedger {
 public:
  // An event's bytes under one RMID in one domain, with nobody else's in between.
  struct Stint {
    unsigned domain = 0;
    unsigned rmid = 0;
    bool is_sure = false;   // else the event was being switched on or off
    bool is_first = false;  // so the RMID held no part of a unit at its start
    std::uint64_t bytes = 0;
    std::uint64_t rmid_bytes_at_end = 0;
  };

  struct Account {
    record::Range ended;  // of the stints that are over
    std::vector<Stint> stints;
    std::vector<unsigned> rmids;  // occupancy: those that were loaded while it was on
    bool has_given_away_rmid = false;
  };

  struct State {
    std::vector<Account> accounts;
    std::vector<model::rdt::Traffic> charged;  // for each CPU
  };

  TrafficLedger(const Rig& rig, const Demand& demand);

  // Due before anything changes that decides whose a CPU's bytes are.
  void catch_up();
  void catch_up(unsigned cpu);

  void open(EventIndex event);
  // The events of the same task or CPU, which share an RMID; itself among them.
  std::vector<EventIndex> sharers_of(EventIndex event) const;
  void note_recycling(const step::RecycleRmid& recycle);

  record::Range total(EventIndex event) const;

  State state;

 private:
  bool is_aimed_at(EventIndex event, unsigned cpu) const;
  bool holds(EventIndex event, unsigned cpu, bool surely) const;
  void charge(Account& account, EventIndex event, unsigned cpu) const;
  void add_bandwidth(Account& account, const Stint& more) const;
  record::Range range_of(const Stint& stint) const;
  record::Range occupancy(const Account& account) const;

  const Rig& rig_;
  const Demand& demand_;
  std::vector<EventIndex> events_;
  std::map<EventIndex, model::rdt::Event> kinds_;
  std::uint64_t unit_bytes_;
  std::uint64_t leftover_bytes_;
};

}  // namespace pmusim
