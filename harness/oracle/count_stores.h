#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "harness/machine/listener.h"
#include "harness/oracle/ledger.h"

namespace pmusim {

// Puts the truth beside each count that the driver stores, and tells which store is a reset's.
class CountStores {
 public:
  CountStores(const MachineView& machine, Ledger& ledger) : machine_(machine), ledger_(ledger) {}

  void before_store(EventIndex event) { truth_before_store_ = ledger_.truth(event); }
  void after_store(const WatchedStore& store);

  void begin_reset(EventIndex event, unsigned cpu);
  // A reset that is under way on another CPU may yet reach it through its group.
  void note_new_member(EventIndex event);
  // The call has returned. Events that it reached are reset even if it stored nothing for them.
  enum class Reach : std::uint8_t { missed, reached, was_leaving };
  void end_resets(unsigned cpu, const std::function<Reach(EventIndex)>& reach_of);
  void abandon();
  // What a switch has added to the count of an event of the next task, since this was last asked.
  std::int64_t take_exchanged(EventIndex event);

 private:
  // A reset whose store of zero is still to come.
  struct Reset {
    EventIndex event;
    unsigned cpu;
    model::Cycle since;
    record::Range total_before;
    bool is_applied = false;
    bool is_updating = false;      // the call's last store made a counter's value the baseline
    std::optional<unsigned> twin;  // a CPU whose reset is taken as done, though it may be this one
  };

  void apply(Reset& reset);
  bool may_be_exchanged(EventIndex event, unsigned cpu) const;

  const MachineView& machine_;
  Ledger& ledger_;
  record::Range truth_before_store_;
  std::vector<Reset> resets_;
  std::set<unsigned> resetting_cpus_;
  std::map<EventIndex, std::int64_t> exchanged_;
};

}  // namespace pmusim
