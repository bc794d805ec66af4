#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/machine/placement.h"
#include "harness/machine/rig.h"

namespace pmusim {

// The ledger of what is wanted: when each event should be counting, taken from the steps. A step
// takes effect at some instant inside its driver code, so each answer has a "surely" and a "maybe".
class Demand {
 public:
  class Stopwatch {
   public:
    void set(bool is_on, model::Cycle now);
    model::Cycle elapsed(model::Cycle now) const { return total_ + (is_on_ ? now - since_ : 0); }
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

  struct Wish {
    bool is_open = false;
    bool is_enabled = false;
    bool is_detached = false;  // its CPU went offline, which is final
    std::uint64_t switches_when_detached = 0;
    bool is_unknown = false;  // the driver may start or stop it with no step to say so
    bool is_placed = true;    // not multiplexed out
    bool is_in_flux = false;  // driver code that can reschedule it is running
    unsigned changes_under_way = 0;
    std::uint64_t changes_begun = 0;
    std::uint64_t switches = 0;  // calls to enable or disable it that have ended
    EventIndex leader = 0;
    std::optional<unsigned> core_type;  // the only one on which its group can run
    std::vector<EventIndex> group;      // of a leader: itself and its members, as they were opened
    Timing enabled;
    Timing running;
  };

  struct State {
    Placement placement;
    std::vector<Wish> wishes;
    int pinned_changes = 0;  // under way, to pinned events of a CPU
  };

  explicit Demand(const Rig& rig);

  // Files the event under the CPUs whose work it can see.
  void add_event(EventIndex event, model::Unit unit, std::optional<unsigned> core_type);
  void remove_event(EventIndex event);

  // Runs `step`, which may change the placement and these events' wishes.
  template <typename Step>
  void change(std::span<const EventIndex> events, Step step) {
    begin_change(events);
    step();
    end_change(events);
  }
  void open(EventIndex event, EventIndex leader);
  void close(EventIndex event);
  // Ends those of the events that no online CPU can serve any more.
  void detach_stranded(std::span<const EventIndex> events);
  void set_scheduling(EventIndex event, bool is_placed, bool is_in_flux);

  bool is_surely_on(EventIndex event) const;
  bool is_maybe_on(EventIndex event) const;
  bool sees(EventIndex event, unsigned cpu) const;
  bool is_shared(EventIndex event) const { return units_[event] != model::Unit::core; }
  record::Range nanoseconds(const Timing& timing) const;

  template <typename Visit>
  void for_each_event_on(unsigned cpu, Visit visit) const {
    for (const auto* list : {&of_cpu_[cpu], &of_task_[state.placement.task_on(cpu)]}) {
      for (const EventIndex event : *list) {
        if (state.wishes[event].is_open) {
          visit(event);
        }
      }
    }
  }
  std::span<const EventIndex> events_of_cpu(unsigned cpu) const { return of_cpu_[cpu]; }
  std::span<const EventIndex> events_of_task(TaskIndex task) const { return of_task_[task]; }
  std::span<const EventIndex> group_of(EventIndex event) const {
    return state.wishes[state.wishes[event].leader].group;
  }

  State state;
  std::function<void()> before_change;  // at its beginning and at its end

 private:
  void begin_change(std::span<const EventIndex> events);
  void end_change(std::span<const EventIndex> events);
  bool is_switched_on(EventIndex event) const;
  bool is_in_doubt(EventIndex event) const;
  bool may_make_way(EventIndex event) const;
  void note_pinned_change(std::span<const EventIndex> events, int difference);
  void update_stopwatches(EventIndex event);

  const Rig& rig_;
  std::vector<std::vector<EventIndex>> of_cpu_;
  std::vector<std::vector<EventIndex>> of_task_;
  std::vector<std::optional<unsigned>> core_types_;  // by event
  std::vector<model::Unit> units_;                   // likewise
};

}  // namespace pmusim
