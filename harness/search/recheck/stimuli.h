#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <variant>

#include "harness/records/records.h"

namespace pmusim::recheck {

// Notes which of the things that races are made of have happened. A kernel that passes a scenario
// because one of them no longer comes about has not been tested by it.
class Stimuli final : public record::Sink {
 public:
  using Set = std::uint8_t;  // a bit for each

  void take(const record::Stamp& /*stamp*/, const record::Record& record) override {
    using Seen = model::Observation::Kind;
    ++records_;
    if (const auto* happened = std::get_if<record::Happened>(&record)) {
      note(overflow, happened->what == Seen::overflow);
      note(pebs_record, happened->what == Seen::pebs_record);
    } else if (const auto* entered = std::get_if<record::Entered>(&record)) {
      note(nmi, entered->entry == record::Entry::nmi);
    } else if (const auto* withdrawn = std::get_if<record::Withdrawn>(&record)) {
      note(throttling, withdrawn->is_throttled);
    }
  }

  // Those among the first so many records.
  Set seen(std::uint64_t records = model::kNever) const {
    Set set = 0;
    for (unsigned kind = 0; kind < kinds; ++kind) {
      set |= first_[kind] != 0 && first_[kind] <= records ? 1U << kind : 0;
    }
    return set;
  }

 private:
  enum Kind : std::uint8_t { overflow, pebs_record, nmi, throttling, kinds };

  void note(Kind kind, bool has_happened) {
    first_[kind] = first_[kind] == 0 && has_happened ? records_ : first_[kind];
  }

  std::uint64_t records_ = 0;
  std::array<std::uint64_t, kinds> first_{};
};

}  // namespace pmusim::recheck
