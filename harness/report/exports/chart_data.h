#pragma once

#include <span>
#include <string>

#include "harness/report/exports/pins.h"
#include "harness/report/exports/timeline.h"

namespace pmusim::exports {

// What page/data.js reads: JSON that is safe inside a script element.
std::string chart_data(const Run& run, const Timeline& timeline, std::span<const Pin> pins);

}  // namespace pmusim::exports
