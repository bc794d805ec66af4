#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/oracle/checks/violation.h"

// Turns addresses in the driver into functions, source lines and backtraces.
namespace pmusim {

// "intel/ds.c:123": without the folders that every PMU developer knows.
std::string short_location(const SourceFrame& frame);

// The frame that a driver's developer would name, in the interrupt or call that was running.
const SourceFrame& innermost_frame(const DebugInfo& debug_info,
                                   std::span<const record::Site> backtrace);

// That frame, or null if there is none.
const SourceFrame* frame_of(const DebugInfo& debug_info, std::span<const record::Site> backtrace);
const SourceFrame* frame_of(const DebugInfo& debug_info, const Violation& violation);

// "function (intel/ds.c:123)"; empty if there is no frame.
std::string frame_text(const SourceFrame& frame);
std::string site_text(const DebugInfo& debug_info, std::span<const record::Site> backtrace);
std::string site_text(const DebugInfo& debug_info, record::Site site);
std::string site_text(const DebugInfo& debug_info, const Violation& violation);

// Of one call or interrupt: the frame that a driver's developer would name, and its callers.
std::vector<SourceFrame> driver_frames(const DebugInfo& debug_info,
                                       std::span<const record::Site> backtrace);

// A line for each frame, inlined ones too, innermost first.
std::vector<std::string> backtrace_lines(const DebugInfo& debug_info,
                                         std::span<const record::Site> backtrace);

// For a violation about freed memory, "allocated" and "freed", each with its backtrace's lines.
std::vector<std::pair<std::string, std::vector<std::string>>> origin_lines(
    const DebugInfo& debug_info, const Violation& violation);

}  // namespace pmusim
