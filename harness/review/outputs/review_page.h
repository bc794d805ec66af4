#pragma once

#include <span>
#include <string>
#include <string_view>

#include "harness/review/results/patch_review.h"

namespace pmusim::review {

// One web page that needs no other file: the verdicts, each diff with the lines that ran, and the
// failures with their timelines. `error` is what ended the review early, if anything did.
std::string review_page(std::span<const PatchReview> reviews, std::string_view error);

}  // namespace pmusim::review
