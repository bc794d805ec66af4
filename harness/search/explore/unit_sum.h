#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/explore/progress.h"

// A search is cut into numbered units, which workers finish in any order. They are added up in
// their own order, so that the result does not depend on the number of workers.
namespace pmusim {

inline constexpr std::uint64_t kUnlimited = ~std::uint64_t{0};

struct SearchLimits {
  std::uint64_t schedules = kUnlimited;
  // A search that has failed stops once it has run so many schedules.
  std::uint64_t patience = kUnlimited;

  bool gives_up_after(std::uint64_t failing, std::uint64_t run) const {
    return failing > 0 && run >= patience;
  }
};

struct UnitResult {
  std::uint64_t number = 0;  // among the shard's own
  std::size_t variant = 0;
  ScheduleTotals totals;
  bool is_whole = true;
  std::vector<coverage::Block> blocks;  // empty if its worker has sent them all before
};

enum class Ending : std::uint8_t { exhausted, failed, out_of_budget, interrupted, lost_worker };

struct SearchEnd {
  Ending ending = Ending::exhausted;
  Progress settled;   // which a later search can go on from
  Progress all;       // with the units that were cut short, or finished out of turn
  std::string death;  // how a lost worker ended
};

class UnitSum {
 public:
  // The limit on schedules is on top of `start`.
  UnitSum(Progress start, SearchLimits limits);

  void add(UnitResult unit);
  void set_unit_count(std::uint64_t count) { unit_count_ = count; }
  void set_seconds(double seconds) { settled_.seconds = seconds; }
  // For the clock, a signal or a death. All that the workers still send then counts.
  void stop(Ending ending) { end(ending, false); }
  // If the next unit went past the budget, forgets it and returns true. It must then run again up
  // to the budget, so that the count is exact.
  bool take_back_overshoot();

  const Progress& settled() const { return settled_; }
  std::uint64_t schedules_left() const {
    return limits_.schedules - (settled_.schedules - at_start_);
  }
  bool has_ended() const { return ending_.has_value(); }
  SearchEnd result() const;

 private:
  void end(Ending ending, bool is_repeatable);
  bool settle(const UnitResult& unit);

  Progress settled_;
  SearchLimits limits_;
  std::uint64_t at_start_;
  std::map<std::uint64_t, UnitResult> unsettled_;
  std::optional<std::uint64_t> unit_count_;
  std::optional<Ending> ending_;
  bool is_ending_repeatable_ = true;
  bool has_overshot_ = false;
  bool ends_within_unit_ = false;
};

}  // namespace pmusim
