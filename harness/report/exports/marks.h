#pragma once

#include <optional>

#include "harness/report/exports/timeline.h"

namespace pmusim::exports {

// The mark that a timeline shows for a record, if any. The caller adds its instant and its text.
std::optional<Mark> mark_for(const record::Record& record, const DebugInfo& debug_info);

}  // namespace pmusim::exports
