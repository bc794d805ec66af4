#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "harness/machine/cpu/cpus.h"

namespace pmusim {

// Where a hardware step runs.
struct WorkTarget {
  unsigned cpu = 0;
  bool is_injected = false;  // by `during`
};

// The hardware steps: work that makes counters count, and the passing of time.
class Workload {
 public:
  explicit Workload(Cpus& cpus) : machine_(cpus.machine), cpus_(cpus) {}

  void count(WorkTarget target, EventIndex event, std::uint64_t occurrences);
  void run(WorkTarget target, const step::Run& run);
  void run(unsigned cpu, const model::Work& work);
  // Takes the timers and the tick that are due, and returns when the next is.
  model::Cycle take_clock_interrupts(unsigned cpu);
  void sleep_until(model::Cycle deadline);  // on all CPUs
  void tick(WorkTarget target);
  void overflow(WorkTarget target, EventIndex named);
  bool assist(WorkTarget target, EventIndex named);  // false if it had to be left out
  void fill_pebs(WorkTarget target, const step::FillPebs& fill);
  void deliver_pmis(unsigned cpu);
  void raise_other_nmi(unsigned cpu);
  void wait_for_pmis(WorkTarget target);

  // The note that says why the step would be left out just now; empty if it would run.
  std::string_view note_if_left_out(WorkTarget target, const Step& step);

 private:
  enum class Clock : std::uint8_t { ignored, interrupts };
  enum class Aim : std::uint8_t { overflow, assist, fill_pebs };
  enum class Obstacle : std::uint8_t { none, stopped, pebs_off, wrapped };

  const model::Selector& selector_of(EventIndex event) const;
  model::Work work_for(EventIndex event) const;
  model::Work increments_of(EventIndex event, std::uint64_t increments) const;
  void refuse_long_instant(unsigned cpu, EventIndex event, const model::Work& work) const;
  Obstacle obstacle_to(WorkTarget target, EventIndex event, Aim aim) const;
  std::string_view note_for(EventIndex event, Aim aim, Obstacle obstacle);
  // Notes that the step is left out, if it has to be.
  std::optional<model::CounterView> counter_for(WorkTarget target, EventIndex event, Aim aim);
  void refuse_too_long(model::Cycle length, Clock clock) const;
  void perform(WorkTarget target, model::Work work, Clock clock,
               const std::function<bool()>& is_done);
  void fire_timers(unsigned cpu);
  void fire_tick(unsigned cpu);
  model::Cycle next_tick_boundary() const;

  Machine& machine_;
  Cpus& cpus_;
  std::map<std::tuple<EventIndex, Aim, Obstacle>, std::string> notes_;
};

}  // namespace pmusim
