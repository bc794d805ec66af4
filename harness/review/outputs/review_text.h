#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/report/exports/test_result.h"
#include "harness/review/results/patch_review.h"
#include "harness/review/run_result.h"

// A review in words: for a terminal, for a CI system, and in pieces for the web page.
namespace pmusim::review {

// "2/5 SUBJECT".
std::string title_of(const PatchReview& review);

// The verdict and all that goes with it, in 72 columns.
std::string review_text(const PatchReview& review);

// "3 patches: 1 broke, 2 clean".
std::string series_summary(std::span<const PatchReview> reviews);

// The status whose exit code is that of the verdicts.
Status status_of(std::span<const PatchReview> reviews);

// Only `fixed` and `clean` pass.
exports::TestResult test_result(const PatchReview& review);

// Untested lines that share their file, function and reason.
struct UntestedGroup {
  std::string heading;
  std::vector<const Untested*> lines;  // none if it is about the whole patch
};

std::vector<UntestedGroup> untested_groups(const PatchReview& review);
std::string reason_text(const Untested& untested);

// How many of the changed lines ran. Empty if that is not known.
std::string lines_text(const PatchReview& review);

// A sentence each: what ran, where, and within which bounds.
std::vector<std::string> effort_sentences(const PatchReview& review);

}  // namespace pmusim::review
