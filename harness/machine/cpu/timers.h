#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "model/core/types.h"

namespace pmusim {

// When each CPU's timer interrupt is due. A CPU that is in a `run` or `tick` step attends to its
// own timer, and whoever lets time pass attends to the rest.
class Timers {
 public:
  explicit Timers(unsigned cpus) : cpus_(cpus) {}

  void set(unsigned cpu, model::Cycle deadline) { update(cpu, {deadline, cpus_[cpu].attendants}); }
  void attend(unsigned cpu) { update(cpu, {cpus_[cpu].deadline, cpus_[cpu].attendants + 1}); }
  void leave(unsigned cpu) { update(cpu, {cpus_[cpu].deadline, cpus_[cpu].attendants - 1}); }

  // The first deadline after `now` that concerns this attendant.
  model::Cycle next_for(unsigned cpu, model::Cycle now) const {
    const auto later = unattended_.lower_bound({now + 1, 0});
    return std::min(std::max(cpus_[cpu].deadline, now + 1),
                    later == unattended_.end() ? model::kNever : later->first);
  }

  std::vector<unsigned> due_for(unsigned cpu, model::Cycle now) const {
    std::vector<unsigned> due;
    if (cpus_[cpu].deadline <= now) {
      due.push_back(cpu);
    }
    for (auto timer = unattended_.begin(); timer != unattended_.end() && timer->first <= now;
         ++timer) {
      due.push_back(timer->second);
    }
    return due;
  }

 private:
  struct Timer {
    model::Cycle deadline = model::kNever;
    unsigned attendants = 0;
  };

  void update(unsigned cpu, Timer timer) {
    unattended_.erase({cpus_[cpu].deadline, cpu});
    cpus_[cpu] = timer;
    if (timer.attendants == 0 && timer.deadline != model::kNever) {
      unattended_.emplace(timer.deadline, cpu);
    }
  }

  std::vector<Timer> cpus_;
  std::set<std::pair<model::Cycle, unsigned>> unattended_;
};

}  // namespace pmusim
