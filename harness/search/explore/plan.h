#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "harness/run/runner.h"
#include "harness/run/schedules/shard.h"
#include "harness/search/explore/unit_sum.h"
#include "harness/search/explore/variants.h"

namespace pmusim {

// A search of all of a scenario's variants, and what it runs on.
struct Plan {
  const Variants& variants;
  Testbed testbed;
  SearchBounds bounds;
  Shard shard;
  std::uint64_t patience = kUnlimited;  // as in SearchLimits

  // The schedules of all shards together. It is rougher if it is stopped.
  double estimate(const std::function<bool()>& should_stop) const;
  // Equal for two searches only if they have the same units. It leaves out the shard.
  std::string identity() const;
};

}  // namespace pmusim
