#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/machine/placement.h"
#include "harness/records/records.h"

namespace pmusim {

// Notices a run that misuses perf or the hardware. No driver could pass it, so its failure would
// prove nothing.
class Misuse {
 public:
  explicit Misuse(const Scenario& scenario) : scenario_(&scenario), readers_(scenario.cpu_count) {}

  void take(const record::Stamp& stamp, const record::Record& record) {
    const auto* entered = std::get_if<record::Entered>(&record);
    const auto* happened = std::get_if<record::Happened>(&record);
    if (entered != nullptr || happened != nullptr) {
      follow_pmis(stamp.cycle, happened);
    }
    if (entered != nullptr && entered->entry == record::Entry::user_code) {
      readers_[stamp.cpu] = entered->pid;
    } else if (const auto* read = std::get_if<record::ValueRead>(&record);
               read != nullptr && read->is_from_page &&
               !runs_where_it_counts(read->event, stamp.cpu)) {
      reason_ = "an RDPMC loop ran away from its event";
    }
  }

  std::string_view reason() const { return reason_; }  // empty if there is none

 private:
  bool runs_where_it_counts(record::Event index, unsigned cpu) const {
    const Event& event = scenario_->events[index];
    return event.task ? readers_[cpu] == Placement::pid(*event.task) : event.cpu.value_or(0) == cpu;
  }

  void follow_pmis(model::Cycle now, const record::Happened* happened) {
    using Seen = model::Observation::Kind;
    // Just under the 100 ms for which AMD's driver claims a late NMI.
    constexpr model::Cycle kLatestPmi = 1U << 28;
    if (pmi_raised_ && now > *pmi_raised_ + kLatestPmi) {
      reason_ = "a PMI was held for longer than any processor would";
    }
    if (happened != nullptr && happened->what == Seen::pmi_raised) {
      pmi_raised_ = pmi_raised_.value_or(now);
    } else if (happened != nullptr && happened->what >= Seen::pmi_dropped &&
               happened->what <= Seen::nmi_merged) {
      pmi_raised_.reset();
    }
  }

  const Scenario* scenario_;
  std::vector<std::uint32_t> readers_;      // for each CPU, the pid that last ran user code
  std::optional<model::Cycle> pmi_raised_;  // the oldest that is on its way
  std::string_view reason_;
};

}  // namespace pmusim
