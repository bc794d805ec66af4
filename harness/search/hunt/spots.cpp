#include "harness/search/hunt/spots.h"

#include <algorithm>
#include <bit>

namespace pmusim::hunt {

void Spots::could_inject(unsigned /*anywhere*/, std::uint64_t point, std::uint64_t instruction) {
  spots_.push_back({point, instruction, footprint_.take_blocks(), can_act_()});
}

// For each spot, a factor that falls with its distance from changed code. Spots where the injection
// cannot act are no part of the distance.
std::vector<std::uint64_t> Spots::nearness() const {
  constexpr std::uint64_t kOnChange = 48;
  std::vector<std::uint64_t> factors(spots_.size(), 1);
  for (const bool is_forward : {true, false}) {
    std::uint64_t distance = spots_.size();
    bool is_near = false;
    for (std::size_t step = 0; step < spots_.size(); ++step) {
      const std::size_t index = is_forward ? step : spots_.size() - 1 - step;
      const Spot& spot = spots_[index];
      is_near = is_near || spot.closeness == Closeness::changed_line;
      distance = spot.closeness == Closeness::changed_line ? 0 : distance + (spot.can_act ? 1 : 0);
      factors[index] = std::max({factors[index], is_near ? kOnChange * 8 / (8 + distance) : 0,
                                 spot.closeness == Closeness::far ? 0 : kOnChange / 4});
    }
  }
  return factors;
}

std::vector<std::uint64_t> Spots::choose(std::size_t most, Feature kind, Tries& tries,
                                         Random& random) const {
  constexpr std::uint64_t kScale = 1U << 20;
  std::unordered_map<std::uint64_t, std::uint64_t> hits;
  for (const Spot& spot : spots_) {
    hits[spot.instruction] += spot.can_act ? 1 : 0;
  }
  std::vector<std::uint64_t> weights = nearness();
  std::size_t usable = 0;
  for (std::size_t index = 0; index < spots_.size(); ++index) {
    const Spot& spot = spots_[index];
    const auto tried = tries.find(feature_of(spot.instruction, kind));
    const std::uint64_t staleness = 1 + (tried == tries.end() ? 0 : std::bit_width(tried->second));
    weights[index] =
        spot.can_act ? 1 + weights[index] * kScale / (hits[spot.instruction] * staleness) : 0;
    usable += spot.can_act ? 1 : 0;
  }
  std::vector<std::uint64_t> points;
  while (points.size() < std::min(most, usable)) {
    const std::size_t index = random.weighted(weights);
    weights[index] = 0;
    ++tries[feature_of(spots_[index].instruction, kind)];
    points.push_back(spots_[index].point);
  }
  return points;
}

}  // namespace pmusim::hunt
