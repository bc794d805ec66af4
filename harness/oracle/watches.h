#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "harness/machine/events/rings.h"
#include "harness/oracle/ledger.h"

namespace pmusim {

// Follows the driver's stores to the few words of an event that the checks care about.
class Watches {
 public:
  enum class Field : std::uint8_t { count, baseline, lost, head };

  struct Watch {
    Address word;
    EventIndex event;
    Field field;
  };

  // A `reset` step whose store of zero is still to come.
  struct Reset {
    EventIndex event;
    unsigned cpu;
    model::Cycle since;
    record::Range total_before;
    bool is_applied = false;
    bool is_updating = false;  // the call's last store made a counter's value the baseline
  };

  using State = std::vector<Watch>;  // by address

  Watches(const Rig& rig, Ledger& ledger, Rings& rings);

  void add(Address word, EventIndex event, Field field);
  void forget(EventIndex event);

  void expect_reset(EventIndex event, unsigned cpu);
  // The call has returned. Events for which it stored nothing are reset all the same, if `is_due`.
  void finish_resets(unsigned cpu, const std::function<bool(EventIndex)>& is_due);

  // A trap comes before the store, so its result is looked at when the code next stops.
  void before_store(Address word, unsigned cpu, const Whereabouts& whereabouts);
  void after_store() {
    if (pending_) {
      finish_store();
    }
  }
  void abandon();

  State state;

 private:
  struct Pending {
    Watch watch;
    std::uint64_t before;
    record::Range truth;
    record::Stamp stamp;
    Whereabouts whereabouts;
  };

  void finish_store();
  Reset* reset_under_way(const Pending& store);
  void finish_count(const Pending& store, std::uint64_t after);
  void apply(const Reset& reset);

  const Rig& rig_;
  Ledger& ledger_;
  Rings& rings_;
  std::optional<Pending> pending_;
  std::vector<Reset> resets_;
};

}  // namespace pmusim
