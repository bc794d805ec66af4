#pragma once

#include <span>
#include <string>

#include "harness/checks/violation.h"
#include "harness/drivers/symbols/debug_info.h"

// Places in the driver, for people.
namespace pmusim {

// "intel/ds.c:123": without the folders that every PMU developer knows.
std::string short_location(const SourceFrame& frame);

// The frame that a driver's developer would name, in the interrupt or call that was running.
const SourceFrame& innermost_frame(const DebugInfo& debug_info,
                                   std::span<const record::Site> backtrace);

// "function (intel/ds.c:123)" for that frame; empty if there is none.
std::string site_text(const DebugInfo& debug_info, std::span<const record::Site> backtrace);
std::string site_text(const DebugInfo& debug_info, record::Site site);
std::string site_text(const DebugInfo& debug_info, const Violation& violation);

// A line for each frame, inlined ones too, innermost first.
std::vector<std::string> backtrace_lines(const DebugInfo& debug_info,
                                         std::span<const record::Site> backtrace);

}  // namespace pmusim
