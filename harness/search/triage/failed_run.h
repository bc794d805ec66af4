#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/search/triage/cause.h"
#include "harness/search/triage/timeline.h"

namespace pmusim::causes {

// A failed run, and its victim: the event that the violation is about.
// Indexes are into the timeline's items.
struct FailedRun {
  using Test = std::function<bool(const Item&)>;

  FailedRun(const Setup& scenario_setup, const Timeline& failed_run, const DebugInfo& symbols);

  // If there is no victim, this is true of every event.
  bool is_victims(const Item& item) const {
    return item.event && (!victim || item.event == victim);
  }
  bool has_pebs_victim() const { return victim && setup.facts[*victim].precise_level > 0; }
  bool is_in_victims_group(record::Event event) const;
  const Item& item(std::size_t index) const { return timeline.items()[index]; }
  const Call& call_of(const Item& item) const { return timeline.calls()[item.call]; }
  Items between(std::size_t first, std::size_t last) const;  // inclusive
  // The victim's last such item before that index.
  std::optional<std::size_t> last_before(std::size_t index, const Test& test) const;
  // Whether the call read the victim's counter by an instruction, before that index.
  bool has_read_counter(std::size_t call, std::size_t before) const;
  // The scenario's step that made the call, which is the last to begin before it. May be null.
  const Step* step_behind(std::size_t call) const;
  const std::string& function_at(record::Site site) const;

  const Setup& setup;
  const Timeline& timeline;
  const DebugInfo& debug_info;
  const Violation& violation;
  std::size_t at;  // the violation's item
  std::optional<record::Event> victim;
  bool is_about_count;
};

template <typename Record>
bool is_a(const Item& item) {
  return item.as<Record>() != nullptr;
}

bool is_counter_read(const Item& item);        // by an instruction
bool lacks_whole_wraps(const FailedRun& run);  // the count is a multiple of 2^48 too low
bool shows_no_arming(const FailedRun& run);    // a counter counts, but from past its overflow
// 0 unless the violation is a count below its truth.
std::uint64_t shortfall_of_count(const Violation& violation);

// Before format 3 a PEBS record names no counter, but copies the status.
bool records_copy_status(const FailedRun& run);
bool has_architectural_pebs(const FailedRun& run);

// count_causes.cpp
Cause cause_of_miscount(const FailedRun& run);
Cause cause_of_bad_page(const FailedRun& run);

// counter_causes.cpp: of a counter that stands still or runs wild, and of samples.
Cause cause_of_bad_counter(const FailedRun& run);
Cause cause_of_bad_sample(const FailedRun& run);

// trouble_causes.cpp
Cause cause_of_trouble(const FailedRun& run);

// unclaimed_causes.cpp
Cause cause_of_unknown_nmi(const FailedRun& run);

}  // namespace pmusim::causes
