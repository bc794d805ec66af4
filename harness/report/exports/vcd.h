#pragma once

#include <string>

#include "harness/report/exports/export.h"
#include "harness/report/exports/timeline.h"

namespace pmusim::exports {

// A value change dump, in which one nanosecond stands for one cycle.
std::string vcd_text(const Run& run, const Timeline& timeline);

}  // namespace pmusim::exports
