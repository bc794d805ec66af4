#pragma once

#include "harness/search/recheck/recheck.h"
#include "harness/search/triage/cause.h"

namespace pmusim::causes {

// Where a violation shows. Null for an omission, and for a hang, which is noticed anywhere.
const SourceFrame* blamed_frame(const Violation& violation, const DebugInfo& debug_info);

// A failure in general terms: its check, its function, and the kind of its event. It names a
// failure that no fix explains, and knows nothing of any one bug. A shrunk failure gives the
// sharpest.
Cause describe(const recheck::Failure& failure, const DebugInfo& debug_info);

}  // namespace pmusim::causes
