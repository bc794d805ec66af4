#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "harness/machine/scout.h"
#include "harness/search/hunt/feedback.h"

namespace pmusim::hunt {

// Follows a step whose injection is placed nowhere, and then chooses points for it: only a
// few of thousands can be tried, so it prefers changed code and seldom tried instructions.
class PointChooser final : public Scout {
 public:
  using Tries = std::unordered_map<Feature, std::uint32_t>;

  // `can_act` tells whether the injection would do anything just now.
  PointChooser(Feedback& feedback, std::function<bool()> can_act)
      : feedback_(feedback), can_act_(std::move(can_act)) {}

  void could_inject(unsigned anywhere, std::uint64_t point, std::uint64_t instruction) override;
  void injected(unsigned /*anywhere*/) override {}
  bool follows_lanes() const override { return false; }
  void could_hand_over(const LanePoint& /*point*/) override {}
  void handed_over(std::size_t /*handovers_so_far*/) override {}

  // `tries` counts by instruction and `kind` of injection.
  std::vector<std::uint64_t> choose(std::size_t most, Feature kind, Tries& tries,
                                    Random& random) const;

 private:
  struct Point {
    std::uint64_t point;
    std::uint64_t instruction;
    Closeness closeness;
    bool can_act;
  };

  std::vector<std::uint64_t> nearness() const;

  Feedback& feedback_;
  std::function<bool()> can_act_;
  std::vector<Point> points_;
};

}  // namespace pmusim::hunt
