#pragma once

#include <string>

#include "harness/review/results/patch_review.h"

namespace pmusim::review {

// The report of a failure that can be pasted into a reply: 72 columns, and no path of this machine.
// `run_report` is what `pmusim run` said of the failure's file; empty if that did not fail.
std::string reply_text(const PatchReview& review, const PatchFailure& failure, bool is_patchs_fault,
                       const std::string& run_report);

}  // namespace pmusim::review
