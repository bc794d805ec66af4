#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "harness/machine/rig.h"
#include "harness/oracle/demand.h"
#include "harness/oracle/topdown_metric.h"
#include "harness/oracle/traffic_ledger.h"

namespace pmusim {

// The driver code that a CPU is in, if any.
struct Whereabouts {
  record::Activation activation = 0;
  record::Entry entry = record::Entry::user_code;
  model::Cycle since = 0;
  record::Site site = 0;
};

// The ledger of truth: what each event's counters counted, from the model's observations.
class Ledger {
 public:
  struct Account {
    Address handle = 0;  // the driver's event, while it is open
    std::optional<model::Selector> asked;
    std::optional<model::CounterId> counter;  // the last that it owned
    model::Selector programmed;
    bool is_running = false;
    bool was_throttled = false;
    bool is_counted = true;  // else the driver only samples it
    std::uint64_t odometer_at_start = 0;
    std::uint64_t age_at_start = 0;  // age: all that its counters have counted
    std::uint64_t unseen = 0;        // overwritten before any driver could have read it
    std::uint64_t seen_past_wrap = 0;
    std::uint64_t in_doubt = 0;  // software occurrences when it may have been stopped
    record::Range zero;          // the total at the last reset
    std::optional<TopdownMetric> metric;
    std::uint64_t total_at_load = 0;
    std::uint64_t total_at_record = 0;
    std::uint64_t total_at_reading = 0;
    std::optional<std::uint64_t> total_at_first_reading;  // since a reset last began
    std::uint64_t age_at_reading = 0;
    model::Cycle cycle_of_reading = 0;
    record::Activation read_by = 0;
    std::uint64_t overflows = 0;
    std::uint64_t triggers = 0;
    std::uint64_t entries = 0;  // calls and interrupts, but for NMIs, on a CPU that has it
    std::uint64_t count = 0;    // the driver's, as it last stored it
  };

  struct Owned {
    model::CounterId counter;
    std::optional<EventIndex> owner;
    bool is_running = false;
    // Of a write since it stopped. Whom that was for shows only when it starts again.
    std::optional<record::Entry> written_in;
  };

  struct State {
    std::vector<Account> accounts;
    std::vector<std::vector<Owned>> counters;  // for each CPU; shared ones in an extra, last list
  };

  Ledger(const Rig& rig, const Demand& demand);

  void open(EventIndex event, Address handle);
  void close(EventIndex event);
  void observe(const model::Observation& seen, const Whereabouts& whereabouts);
  void count_context_switch(unsigned cpu, const std::function<void()>& tell_driver);
  void count_migration(unsigned cpu, const std::function<void()>& tell_driver);
  void count_page_fault(unsigned cpu, bool is_major, const std::function<void()>& tell_driver);

  void begin_reset(EventIndex event) { state.accounts[event].total_at_first_reading.reset(); }
  // The driver has zeroed the count in a call that began at `since`, when total() was as given.
  void reset(EventIndex event, model::Cycle since, record::Range total_before);

  std::uint64_t age(EventIndex event) const;
  record::Range total(EventIndex event) const;  // the truth, were there no resets
  record::Range truth(EventIndex event) const;
  std::uint64_t best_truth(EventIndex event) const;  // one number, for people
  std::uint64_t truth_at_last_record(EventIndex event) const;
  const Account& account(EventIndex event) const { return state.accounts[event]; }
  // All false and zero once the driver has freed the event.
  pmusim_event_status status_of(EventIndex event) const;
  // Whether a tick will find the mark that makes it restart the event's group.
  bool is_throttled(EventIndex event) const;

  State state;
  TrafficLedger traffic;

 private:
  enum class Counted : std::uint8_t { no, maybe, surely };

  // An occurrence that the driver has yet to come to.
  struct InFlight {
    EventIndex event;
    Counted counted;
    std::uint64_t changes_begun;  // by the end, if no other step switches the event
    bool was_throttled;
    std::uint64_t overflows;  // of its group
    std::uint64_t entries;
  };

  bool selects(EventIndex event, std::uint64_t config, model::Ring ring) const;
  Counted would_count(EventIndex event, unsigned cpu) const;
  void add_occurrence(EventIndex event, Counted counted);
  std::uint64_t overflows_of_group(EventIndex event) const;
  InFlight launch(EventIndex event, Counted counted, bool is_task_switch);
  void settle(const std::vector<InFlight>& occurrences);

  Owned& entry_of(model::CounterId counter);
  std::optional<EventIndex> claimant_of(const Owned& entry, unsigned cpu) const;
  bool claims(EventIndex event, model::CounterId counter) const;
  bool is_as_asked(const Account& own) const;
  std::uint64_t age_at(const Account& own, const model::Observation& seen) const;

  void follow_metrics(const model::Observation& seen);
  void start(const model::Observation& seen);
  void stop(Owned& entry, std::uint64_t odometer);
  void note_reading(EventIndex event, const model::Observation& seen, const Whereabouts& where);
  void note_write(EventIndex event, const model::Observation& seen, const Whereabouts& where);
  void note_period_end(EventIndex event, const model::Observation& seen, const Whereabouts& where);
  bool uses_snapshots(EventIndex event) const;
  void note_reload(EventIndex event, const model::Observation& seen);

  const Rig& rig_;
  const Demand& demand_;
  // Of the assist that is being observed.
  std::optional<EventIndex> recorded_for_;
  bool was_record_ = false;  // the observation before
  std::vector<model::CounterId> snapshots_;
  std::vector<record::GroupValue> truths_;
};

}  // namespace pmusim
