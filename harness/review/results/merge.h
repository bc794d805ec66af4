#pragma once

#include <span>
#include <vector>

#include "harness/review/results/patch_review.h"
#include "harness/search/results/stored_results.h"

// Unites what the shards of a review printed with --json.
namespace pmusim::review {

bool holds_a_review(std::span<const StoredResults> files);

// One for each patch of the series. A patch that lacks the result of some shard is `unfinished`.
// Throws InputError for a line that is of another review, or of none.
std::vector<PatchReview> merge_reviews(std::span<const StoredResults> files);

}  // namespace pmusim::review
