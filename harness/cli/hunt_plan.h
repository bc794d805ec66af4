#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "harness/run/schedules/shard.h"
#include "harness/search/shrink/reproducer.h"

namespace pmusim::cli {

// What the command line asks of a hunt.
struct HuntPlan {
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> scenarios;  // of all shards together
  std::optional<double> seconds;
  Shard shard;
  unsigned jobs = 1;
  bool fails_fast = false;
  std::optional<std::filesystem::path> out;
  DriverOverrides overrides;
  bool wants_absolute_paths = false;  // in scenarios whose final place is not known

  // Where the paths in a scenario start from.
  std::filesystem::path scenario_home() const {
    return (wants_absolute_paths ? "/" : out.value_or(".")) / "failure.yaml";
  }
};

}  // namespace pmusim::cli
