#include "model/core/pace.h"

#include <algorithm>

namespace pmusim::model {

Pace::Pace(const Selector& selector, unsigned per_cycle, const Work& work) {
  const Rate* const last = work.rates.data() + work.rate_count;
  const Rate* const rate = std::find_if(
      work.rates.data(), last, [&](const Rate& each) { return each.signal == selector.signal; });
  const bool in_ring = work.ring == Ring::user ? selector.user : selector.kernel;
  const bool passes = work.passes_ring_filter && rate != last && (selector.user || selector.kernel);
  if (!in_ring && !passes) {
    return;
  }
  if (per_cycle != 0) {
    numerator_ = per_cycle;
  } else if (rate != last) {
    numerator_ = rate->numerator;
    denominator_ = rate->denominator;
  }
  count_mask_ = selector.count_mask;
  invert_ = selector.invert;
  equal_ = selector.equal;
  edge_ = selector.edge;
  steady_ = denominator_ == 1 && !edge_;
  if (steady_) {
    steady_increment_ = count_mask_ == 0 ? numerator_ : std::uint64_t{condition(numerator_)};
  }
}

std::uint64_t Pace::occurrences_in(Cycle cycle) const {
  if (denominator_ == 1) {
    return numerator_;
  }
  return (Wide{cycle} + 1) * numerator_ / denominator_ - Wide{cycle} * numerator_ / denominator_;
}

bool Pace::condition(std::uint64_t occurrences) const {
  if (count_mask_ == 0) {
    return occurrences != 0;
  }
  return (equal_ ? occurrences == count_mask_ : occurrences >= count_mask_) != invert_;
}

std::uint64_t Pace::in_cycle(Cycle cycle) const {
  const std::uint64_t occurrences = occurrences_in(cycle);
  if (edge_) {
    return condition(occurrences) && !was_true_before(cycle) ? 1 : 0;
  }
  return count_mask_ == 0 ? occurrences : std::uint64_t{condition(occurrences)};
}

// A cycle is short, with floor(n/d) occurrences, or long, with one more. Cycle 0 is short.
Cycle Pace::long_cycles_before(Cycle end) const {
  return Wide{end} * (numerator_ % denominator_) / denominator_;
}

Wide Pace::before(Cycle end) const {
  if (count_mask_ == 0 && !edge_) {
    return Wide{end} * numerator_ / denominator_;
  }
  const bool true_when_short = condition(numerator_ / denominator_);
  const bool true_when_long =
      numerator_ % denominator_ == 0 ? true_when_short : condition(numerator_ / denominator_ + 1);
  if (edge_) {
    const bool first_is_no_edge = end != 0 && starts_true_ && true_when_short;
    return edges_before(end, true_when_short, true_when_long) - (first_is_no_edge ? 1 : 0);
  }
  const Cycle long_cycles = long_cycles_before(end);
  return (true_when_long ? long_cycles : 0) + (true_when_short ? end - long_cycles : 0);
}

// Cycles of the rarer kind never stand side by side, so each begins one run and ends another.
Cycle Pace::edges_before(Cycle end, bool true_when_short, bool true_when_long) const {
  if (end == 0) {
    return 0;
  }
  if (true_when_short == true_when_long) {
    return true_when_short ? 1 : 0;
  }
  if (2 * (numerator_ % denominator_) <= denominator_) {
    return true_when_long ? long_cycles_before(end) : 1 + long_cycles_before(end - 1);
  }
  const Cycle short_end = true_when_short ? end : end - 1;
  return short_end - long_cycles_before(short_end);
}

Cycle Pace::cycles_to_add(std::uint64_t amount, Cycle first, Cycle limit) const {
  if (over(first, limit) < amount) {
    return kNever;
  }
  if (steady_) {
    return (amount - 1) / steady_increment_ + 1;
  }
  const Wide goal = before(first) + amount;
  return least_enough(limit, [&](Cycle count) { return before(first + count) >= goal; });
}

}  // namespace pmusim::model
