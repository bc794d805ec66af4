#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/review/results/patch_review.h"
#include "harness/run/image_request.h"

// `review`: judges each patch of a series against the kernel as it was before that patch.
namespace pmusim::review {

struct ReviewRequest {
  ImageRequest image;             // its `patches` are the series, with ranges and pipes resolved
  std::vector<std::string> cpus;  // names or profile files; with none, the review chooses
  std::vector<std::filesystem::path> library;  // the user's scenarios, beside the built-in ones
  std::uint64_t seed = 1;
  // The search's budget for each patch.
  std::optional<std::uint64_t> scenarios;  // of all shards together
  std::optional<double> seconds;
  Shard shard;
  unsigned jobs = 1;
  bool fails_fast = false;  // a patch's search ends at its first new failure
};

struct ReviewProgress {
  enum class Stage : std::uint8_t { building, library, searching };

  const PatchReview& so_far;  // while `searching`, its verdict is that of the runs up to now
  Stage stage;
};

struct ReviewListener {
  std::function<void(const ReviewProgress&)> on_progress;  // many times a second
  // The paths in its failures' scenarios are absolute. Their `file`, `replay` and `report` are
  // empty.
  std::function<void(PatchReview)> on_verdict;
};

// Throws InputError, also for a patch that does not apply, and BuildError if the base does not
// build.
void run_review(const ReviewRequest& request, const ReviewListener& listener);

}  // namespace pmusim::review
