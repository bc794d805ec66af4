#pragma once

#include <cstdint>

#include "model/core/types.h"
#include "model/core/work.h"

namespace pmusim::model {

using Wide = __uint128_t;

// How one counter advances during one piece of work. Cycles are numbered as in the work's pattern.
class Pace {
 public:
  Pace() = default;
  // Unless `per_cycle` is 0, the signal occurs that often in every cycle, whatever the work's
  // rates.
  Pace(const Selector& selector, unsigned per_cycle, const Work& work);

  // What the counter adds in one cycle. This defines counting.
  std::uint64_t in_cycle(Cycle cycle) const;

  // The edge detector's memory as that cycle begins. For cycle 0 it is false, unless carried over
  // from the work before.
  bool was_true_before(Cycle cycle) const {
    return edge_ && (cycle == 0 ? starts_true_ : condition(occurrences_in(cycle - 1)));
  }
  void carry_true_condition() { starts_true_ = true; }

  // The rest is the same in closed form.
  bool stands_still() const { return steady_ && steady_increment_ == 0; }
  Wide over(Cycle first, Cycle count) const {
    return steady_ ? Wide{steady_increment_} * count : before(first + count) - before(first);
  }
  // The fewest cycles from `first` that add `amount`, or kNever if `limit` cycles do not.
  Cycle cycles_to_add(std::uint64_t amount, Cycle first, Cycle limit) const;

 private:
  std::uint64_t occurrences_in(Cycle cycle) const;
  bool condition(std::uint64_t occurrences) const;
  Wide before(Cycle end) const;
  Cycle long_cycles_before(Cycle end) const;
  Cycle edges_before(Cycle end, bool true_when_short, bool true_when_long) const;

  std::uint64_t numerator_ = 0;
  std::uint64_t denominator_ = 1;
  std::uint64_t steady_increment_ = 0;
  bool steady_ = true;  // every cycle adds the same
  std::uint8_t count_mask_ = 0;
  bool invert_ = false;
  bool equal_ = false;
  bool edge_ = false;
  bool starts_true_ = false;
};

// Bisects for the least count from 1 to `limit` that is enough. `limit` itself must be enough.
template <typename Predicate>
Cycle least_enough(Cycle limit, const Predicate& is_enough) {
  Cycle too_few = 0;
  while (limit - too_few > 1) {
    const Cycle middle = too_few + (limit - too_few) / 2;
    (is_enough(middle) ? limit : too_few) = middle;
  }
  return limit;
}

}  // namespace pmusim::model
