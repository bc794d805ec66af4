#pragma once

#include <string>

#include "harness/exports/export.h"
#include "harness/exports/timeline.h"

namespace pmusim::exports {

// A value change dump, in which one nanosecond stands for one cycle.
std::string vcd_text(const Run& run, const Timeline& timeline);

}  // namespace pmusim::exports
