#pragma once

#include <string>

#include "harness/report/exports/export.h"
#include "harness/report/exports/timeline.h"

namespace pmusim::exports {

// Chrome's JSON trace format, with a process for each CPU and one for the events.
std::string perfetto_json(const Run& run, const Timeline& timeline);

}  // namespace pmusim::exports
