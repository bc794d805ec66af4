#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "model/core/types.h"

namespace pmusim {

// How long driver code takes. At the steady pace each interrupt point costs one cycle. At a varied
// one, some points stall and some cost nothing, as if the code had been edited or recompiled.
class Pace {
 public:
  Pace() = default;
  // Each seed has its own size and spacing of the changes, and may be slow or quick throughout.
  explicit Pace(std::uint32_t seed)
      : random_(std::minstd_rand(seed * kSpread)()),
        widest_gap_(16U << 2 * (seed % 3)),
        largest_change_(widest_gap_ >> (seed / 3 % 3)),
        stalls_in_four_(seed % 8 == 6   ? 4
                        : seed % 8 == 7 ? 0
                                        : 2),
        points_left_(1 + random_() % widest_gap_) {}

  // How many points will go by before the cost of one changes.
  std::uint64_t points_left() const { return points_left_; }

  model::Cycle cycles_for(std::uint64_t points) {
    if (widest_gap_ == 0) {
      return points;
    }
    model::Cycle cycles = 0;
    while (points > 0) {
      const std::uint64_t taken = std::min(points, points_left_);
      cycles += taken * cost_;
      points -= taken;
      if ((points_left_ -= taken) == 0) {
        change();
      }
    }
    return cycles;
  }

 private:
  static constexpr std::uint32_t kSpread = 2654435761U;  // so that close seeds are unalike

  void change() {
    const bool is_stall = random_() % 4 < stalls_in_four_;
    const std::uint64_t size = 1 + random_() % (cost_ == 1 ? largest_change_ : widest_gap_);
    points_left_ = cost_ == 1 && is_stall ? 1 : size;
    cost_ = cost_ != 1 ? 1 : is_stall ? 1 + size : 0;
  }

  std::minstd_rand random_;
  unsigned widest_gap_ = 0;
  unsigned largest_change_ = 0;
  unsigned stalls_in_four_ = 0;
  std::uint64_t points_left_ = model::kNever;
  model::Cycle cost_ = 1;
};

}  // namespace pmusim
