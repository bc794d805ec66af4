#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "harness/machine/scout.h"
#include "harness/search/hunt/footprint.h"

namespace pmusim::hunt {

// Follows a step whose injection is placed nowhere, and then chooses points for it: few of the
// thousands, so those near changed code, and instructions that have seldom been tried.
class Spots final : public Scout {
 public:
  using Tries = std::unordered_map<Feature, std::uint32_t>;

  // `can_act` tells whether the injection would do anything just now.
  Spots(Footprint& footprint, std::function<bool()> can_act)
      : footprint_(footprint), can_act_(std::move(can_act)) {}

  void could_inject(unsigned anywhere, std::uint64_t point, std::uint64_t instruction) override;
  void injected(unsigned /*anywhere*/) override {}
  bool follows_lanes() const override { return false; }
  void could_hand_over(const LanePoint& /*point*/) override {}
  void handed_over(std::size_t /*handovers_so_far*/) override {}

  // `tries` counts by instruction and `kind` of injection.
  std::vector<std::uint64_t> choose(std::size_t most, Feature kind, Tries& tries,
                                    Random& random) const;

 private:
  struct Spot {
    std::uint64_t point;
    std::uint64_t instruction;
    Closeness closeness;
    bool can_act;
  };

  std::vector<std::uint64_t> nearness() const;

  Footprint& footprint_;
  std::function<bool()> can_act_;
  std::vector<Spot> spots_;
};

}  // namespace pmusim::hunt
