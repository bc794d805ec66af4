#pragma once

#include <string>
#include <string_view>

#include "harness/report/exports/export.h"
#include "harness/report/exports/timeline.h"

namespace pmusim::exports {

// One page that needs nothing beside it. The scripts in page/ draw the chart; the rest is text.
std::string html_page(const Run& run, const Timeline& timeline, std::string_view report);

}  // namespace pmusim::exports
