#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "harness/run/image_request.h"
#include "harness/search/results/hunt_result.h"

// `hunt`: generates scenarios for one processor, runs them, and tells new failures from old ones.
namespace pmusim::hunt {

struct HuntProgress {
  double seconds = 0;
  std::uint64_t scenarios = 0;
  std::uint64_t schedules = 0;
  bool has_new_finding = false;
};

struct HuntRequest {
  Node cpu;  // as in a scenario
  ImageRequest image;
  std::vector<std::filesystem::path> known;  // folders of findings; of no use with a patch
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> scenarios;  // of all shards together
  std::optional<double> seconds;
  Shard shard;
  unsigned jobs = 1;
  bool fails_fast = false;
  std::optional<std::filesystem::path> out;              // the folder for the failures' scenarios
  std::filesystem::path reproducer_home;                 // where the paths in those start from
  std::function<void(const HuntProgress&)> on_progress;  // if set, it is called many times a second
};

// Only workers run the driver. Throws InputError, PatchError and BuildError.
HuntResult run_hunt(HuntRequest request);

}  // namespace pmusim::hunt
