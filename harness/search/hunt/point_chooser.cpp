#include "harness/search/hunt/point_chooser.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace pmusim::hunt {

void PointChooser::could_inject(unsigned /*anywhere*/, std::uint64_t point,
                                std::uint64_t instruction) {
  points_.push_back({point, instruction, feedback_.take_blocks(), can_act_()});
}

// For each point, a factor that falls with its distance from changed code. Points where the
// injection cannot act are no part of the distance.
std::vector<std::uint64_t> PointChooser::nearness() const {
  constexpr std::uint64_t kOnChange = 48;
  std::vector<std::uint64_t> factors(points_.size(), 1);
  for (const bool is_forward : {true, false}) {
    std::uint64_t distance = points_.size();
    bool is_near = false;
    for (std::size_t step = 0; step < points_.size(); ++step) {
      const std::size_t index = is_forward ? step : points_.size() - 1 - step;
      const Point& each = points_[index];
      is_near = is_near || each.closeness == Closeness::changed_line;
      distance = each.closeness == Closeness::changed_line ? 0 : distance + (each.can_act ? 1 : 0);
      factors[index] = std::max({factors[index], is_near ? kOnChange * 8 / (8 + distance) : 0,
                                 each.closeness == Closeness::far ? 0 : kOnChange / 4});
    }
  }
  return factors;
}

void PointChooser::weigh(Feature kind, const Tries& tries) {
  constexpr std::uint64_t kScale = 1U << 20;
  std::unordered_map<std::uint64_t, std::uint64_t> hits;
  for (const Point& each : points_) {
    hits[each.instruction] += each.can_act ? 1 : 0;
  }
  weights_ = nearness();
  for (std::size_t index = 0; index < points_.size(); ++index) {
    const Point& each = points_[index];
    const auto tried = tries.find(feature_of(each.instruction, kind));
    const std::uint64_t staleness = 1 + (tried == tries.end() ? 0 : std::bit_width(tried->second));
    weights_[index] =
        each.can_act ? 1 + weights_[index] * kScale / (hits[each.instruction] * staleness) : 0;
    left_ += each.can_act ? 1 : 0;
  }
}

std::optional<std::uint64_t> PointChooser::choose(Feature kind, Tries& tries, Random& random) {
  if (weights_.empty()) {
    weigh(kind, tries);
  }
  if (left_ == 0) {
    return std::nullopt;
  }
  chosen_ = random.weighted(weights_);
  weights_[chosen_] = 0;
  --left_;
  ++tries[feature_of(points_[chosen_].instruction, kind)];
  return points_[chosen_].point;
}

// In a `repeat`, the points begin again in each round.
std::uint64_t PointChooser::leave_out_next(std::uint64_t points) {
  std::uint64_t left_out = 0;
  for (std::size_t next = 1; next <= points && chosen_ + next < points_.size() &&
                             points_[chosen_ + next].point == points_[chosen_].point + next;
       ++next) {
    left_out += std::exchange(weights_[chosen_ + next], 0) != 0 ? 1 : 0;
  }
  // The next after them is where the two first meet.
  constexpr std::uint64_t kAtMeeting = 32;
  if (chosen_ + points + 1 < weights_.size()) {
    weights_[chosen_ + points + 1] *= kAtMeeting;
  }
  left_ -= left_out;
  return left_out;
}

}  // namespace pmusim::hunt
