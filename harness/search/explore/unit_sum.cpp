#include "harness/search/explore/unit_sum.h"

#include <utility>

namespace pmusim {
namespace {

void add_unit(Progress& progress, const UnitResult& unit) {
  progress.add(unit.variant, unit.totals);
  progress.blocks.insert(unit.blocks.begin(), unit.blocks.end());
}

}  // namespace

UnitSum::UnitSum(Progress start, SearchLimits limits)
    : settled_(std::move(start)), limits_(limits), at_start_(settled_.schedules) {}

void UnitSum::end(Ending ending, bool is_repeatable) {
  if (!ending_) {
    ending_ = ending;
    is_ending_repeatable_ = is_repeatable;
  }
}

void UnitSum::add(UnitResult unit) {
  const std::uint64_t number = unit.number;
  unsettled_.emplace(number, std::move(unit));
  while (!(ending_ && is_ending_repeatable_) && unsettled_.contains(settled_.units) &&
         settle(unsettled_.at(settled_.units))) {
    unsettled_.erase(settled_.units++);
  }
}

bool UnitSum::settle(const UnitResult& unit) {
  if (unit.totals.schedules > schedules_left()) {
    has_overshot_ = !ending_;
    end(Ending::out_of_budget, true);
    return false;
  }
  if (!unit.is_whole) {
    ends_within_unit_ = true;
    const bool gave_up = limits_.gives_up_after(unit.totals.failing, unit.totals.schedules);
    end(gave_up ? Ending::failed : Ending::out_of_budget, true);
    return false;
  }
  add_unit(settled_, unit);
  if (limits_.gives_up_after(settled_.failing, settled_.schedules)) {
    end(Ending::failed, true);
  }
  return true;
}

bool UnitSum::take_back_overshoot() {
  if (!has_overshot_ || schedules_left() == 0) {
    return false;
  }
  unsettled_.clear();
  ends_within_unit_ = true;
  return true;
}

SearchEnd UnitSum::result() const {
  // With no ending, units are missing although no worker was seen to die.
  SearchEnd result{
      unit_count_ == settled_.units ? Ending::exhausted : ending_.value_or(Ending::lost_worker),
      settled_, settled_};
  for (const auto& [number, unit] : unsettled_) {
    if (!is_ending_repeatable_ || (ends_within_unit_ && number == settled_.units)) {
      add_unit(result.all, unit);
    }
  }
  return result;
}

}  // namespace pmusim
