#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "harness/machine/view.h"

namespace pmusim {

// When each event should be counting, going by the calls that were made. A call takes effect at
// some instant inside its driver code, so each answer has a "surely" and a "maybe".
class Wanted {
 public:
  class Stopwatch {
   public:
    void set(bool is_on, model::Cycle now);
    model::Cycle elapsed(model::Cycle now) const { return total_ + (is_on_ ? now - since_ : 0); }
    model::Cycle changed_at() const { return since_; }
    std::uint64_t laps() const { return laps_; }

   private:
    model::Cycle total_ = 0;
    model::Cycle since_ = 0;
    std::uint64_t laps_ = 0;
    bool is_on_ = false;
  };

  struct Timing {
    Stopwatch surely;
    Stopwatch maybe;
  };

  struct Entry {
    unsigned changes_under_way = 0;  // calls that may start or stop it
    std::uint64_t changes_begun = 0;
    int cgroup_changes = 0;  // under way on its CPU
    // The rest starts afresh when the driver creates the event.
    model::Cycle created_at = 0;
    bool is_unknown = false;      // the driver may start or stop it with no call to say so
    bool is_placed = true;        // not multiplexed out
    bool is_in_flux = false;      // driver code that can reschedule it is running
    bool is_multiplexed = false;  // its group has a hardware event, or once had one
    bool may_await_exec = false;  // it was copied as an exec took `enable_on_exec` off its root
    bool was_throttled = false;
    bool is_held_throttled = false;         // when its CPU last left driver code
    bool is_marked = false;                 // likewise, as throttled, even if its counter runs
    bool has_limit = false;                 // from REFRESH; disabling the event does not lift it
    std::optional<std::uint64_t> stops_at;  // the overflow that uses the limit up, if it is known
    bool has_given_away_rmid = false;
    std::uint64_t switches = 0;  // calls to enable or disable it that have ended
    std::uint64_t switches_when_detached = 0;
    std::uint64_t entries = 0;          // calls and interrupts, but for NMIs, on a CPU that has it
    unsigned period_calls = 0;          // under way
    std::uint64_t periods_set = 0;      // by calls that have returned
    std::uint64_t period = 0;           // or frequency, before them
    std::uint64_t longest_period = 0;   // that one of them, or of those they overlap, has set
    std::uint64_t longest_asked = 0;    // likewise, but it may not have returned yet
    std::optional<unsigned> core_type;  // the only one on which its group can run
    Timing enabled;
    Timing running;
    Stopwatch throttled;
    // Like `running`, by the odometer of a free-running counter as that CPU sees it.
    Timing metered;
    unsigned metered_on = 0;
    // In nanoseconds, of its children that have ended.
    record::Range children_enabled;
    record::Range children_running;
  };

  struct State {
    std::vector<Entry> events;
    std::vector<EventIndex> rdt_events;
    int pinned_changes = 0;  // under way, to pinned events of a CPU
    int moves = 0;           // to another cgroup, that are under way
  };

  explicit Wanted(const MachineView& machine) : machine_(machine) {}

  Entry& operator[](EventIndex event) { return state.events[event]; }
  const Entry& operator[](EventIndex event) const { return state.events[event]; }

  void add(EventIndex event);
  void create(EventIndex event);
  void add_to_root(EventIndex copy);  // which has ended
  void orphan(EventIndex member, EventIndex former_leader);
  // Around a call that may start or stop these events.
  void begin_change(std::span<const EventIndex> events);
  void end_change(std::span<const EventIndex> events);
  // Around a call that may change the cgroup that the CPU counts for, with 1 and then -1.
  void note_cgroup_change(unsigned cpu, int difference);
  // The driver may now stop it unasked. False if that allowance is off.
  bool lose_track(EventIndex event, Allowance why);
  void set_scheduling(EventIndex event, bool is_placed, bool is_in_flux);

  bool is_surely_on(EventIndex event) const { return is_switched_on(event) && !is_in_doubt(event); }
  bool is_maybe_on(EventIndex event) const { return is_switched_on(event) || is_in_doubt(event); }
  bool sees(EventIndex event, unsigned cpu) const;
  // Whether a tick will find the mark that makes it restart the event's group.
  bool is_throttled(EventIndex event) const;
  // The RDT events of the same task or CPU, itself among them.
  std::vector<EventIndex> rmid_sharers(EventIndex event) const;
  record::Range nanoseconds(const Timing& timing) const;
  record::Range metered(EventIndex event) const;
  // With those of its children.
  record::Range time_enabled(EventIndex event) const;
  record::Range time_running(EventIndex event) const;

  State state;

 private:
  bool is_switched_on(EventIndex event) const;
  bool is_in_doubt(EventIndex event) const;
  void note_pinned_change(std::span<const EventIndex> events, int difference);
  record::Range with_children(EventIndex event, Timing Entry::*timing, record::Range ended) const;
  std::uint64_t odometer(EventIndex event) const;
  void update_meters(EventIndex event, bool surely_runs, bool may_run);
  void update_stopwatches(EventIndex event);

  const MachineView& machine_;
};

}  // namespace pmusim
