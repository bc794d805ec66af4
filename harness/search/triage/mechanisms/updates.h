#pragma once

#include <cstdint>
#include <vector>

#include "harness/search/triage/failed_run.h"

namespace pmusim::causes {

// The driver read the victim's counter, and added to its count what it made of that.
struct Update {
  std::size_t reading = 0;
  std::size_t end = 0;     // the store to the count, or the reading if it added nothing
  std::size_t since = 0;   // the reading of the update before
  std::int64_t error = 0;  // the count less the truth, afterwards
  std::int64_t slip = 0;   // how much of that error is new
  bool lowers_count = false;
  bool follows_reset = false;
};

// In the order in which they end, from when the victim was last opened to the timeline's end.
std::vector<Update> updates_of_victim(const FailedRun& inquiry);

}  // namespace pmusim::causes
