#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "harness/machine/cpus.h"

namespace pmusim {

// Where a hardware step runs.
struct Venue {
  unsigned cpu = 0;
  bool is_injected = false;  // by `during`
};

// The hardware steps: work that makes counters count, and the passing of time.
class Workload {
 public:
  Workload(const Rig& rig, Books& books, Cpus& cpus);

  void count(Venue venue, EventIndex event, std::uint64_t occurrences);
  void run(Venue venue, const step::Run& run);
  void tick(Venue venue);
  void overflow(Venue venue, EventIndex event);
  bool assist(Venue venue, EventIndex event);  // false if it had to be left out
  void fill_pebs(Venue venue, const step::FillPebs& fill);
  void deliver_pmis(unsigned cpu);
  void raise_other_nmi(unsigned cpu);
  void wait_for_pmis(Venue venue);

 private:
  enum class Clock : std::uint8_t { ignored, interrupts };

  const model::Selector& selector_of(EventIndex event) const;
  model::Work work_for(EventIndex event) const;
  model::Work increments_of(EventIndex event, std::uint64_t increments) const;
  std::optional<model::CounterView> running_counter(Venue venue, EventIndex event,
                                                    std::string_view step);
  bool is_out_of_reach(Venue venue, EventIndex event, const model::CounterView& counter,
                       std::string_view step);
  void leave_out(unsigned cpu, EventIndex event, std::string_view step, std::string_view reason);
  void perform(Venue venue, model::Work work, Clock clock, const std::function<bool()>& is_done);
  void fire_timers(unsigned cpu);
  void fire_tick(unsigned cpu);
  model::Cycle next_tick_boundary() const;

  const Rig& rig_;
  Books& books_;
  Cpus& cpus_;
};

}  // namespace pmusim
