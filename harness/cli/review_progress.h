#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "harness/review/patch/review.h"

namespace pmusim::cli {

// Tells on standard error how a review is going: on a terminal in one line that is rewritten, and
// elsewhere in a new line every few seconds.
class ProgressLine {
 public:
  ProgressLine();

  void show(const review::ReviewProgress& progress);
  // Must come before any other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void announce_verdict(const review::PatchReview& review);

  bool is_terminal_;
  bool is_drawn_ = false;
  Clock::time_point last_shown_ = Clock::now();
  std::size_t patch_ = 0;
  std::optional<review::PatchVerdict> verdict_;  // of that patch, so far
};

}  // namespace pmusim::cli
