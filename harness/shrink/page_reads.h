#pragma once

#include <cstdint>
#include <vector>

#include "harness/machine/placement.h"
#include "harness/records/records.h"

namespace pmusim::shrinking {

// Notices an RDPMC loop that runs away from its event's CPU or task, which fails on any driver.
class PageReads {
 public:
  explicit PageReads(const Scenario& scenario)
      : scenario_(&scenario), readers_(scenario.cpu_count) {}

  void take(unsigned cpu, const record::Record& record) {
    const auto* entered = std::get_if<record::Entered>(&record);
    const auto* read = std::get_if<record::ValueRead>(&record);
    if (entered != nullptr && entered->entry == record::Entry::user_code) {
      readers_[cpu] = entered->pid;
    } else if (read != nullptr && read->is_from_page) {
      const Event& event = scenario_->events[read->event];
      has_strayed_ |=
          event.task ? readers_[cpu] != Placement::pid(*event.task) : event.cpu.value_or(0) != cpu;
    }
  }

  bool has_strayed() const { return has_strayed_; }

 private:
  const Scenario* scenario_;
  std::vector<std::uint32_t> readers_;  // for each CPU, the pid that last ran user code
  bool has_strayed_ = false;
};

}  // namespace pmusim::shrinking
