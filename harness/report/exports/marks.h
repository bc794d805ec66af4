#pragma once

#include <optional>

#include "harness/report/exports/timeline.h"

namespace pmusim::exports {

// The mark that pictures show for a record, if any, still without its instant and its text.
std::optional<Mark> mark_for(const record::Record& record, const DebugInfo& debug_info);

}  // namespace pmusim::exports
