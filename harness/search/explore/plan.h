#pragma once

#include <cstdint>

#include "harness/run/schedules/shard.h"
#include "harness/search/explore/variants.h"

namespace pmusim {

// A search of all of a scenario's variants, and what it runs on.
struct Plan {
  static constexpr std::uint64_t kEndless = ~std::uint64_t{0};

  const Variants& variants;
  Driver& driver;
  model::Platform& platform;
  SearchBounds bounds;
  Shard shard;
  // A search that has failed stops once it has run so many schedules.
  std::uint64_t patience = kEndless;

  bool gives_up_after(std::uint64_t failing, std::uint64_t schedules) const {
    return failing > 0 && schedules >= patience;
  }
};

}  // namespace pmusim
