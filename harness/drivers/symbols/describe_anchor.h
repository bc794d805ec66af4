#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/drivers/symbols/anchor_matcher.h"

namespace pmusim {

// A register's name as a scenario would write it; empty if it has none.
using MsrNamer = std::function<std::string(std::uint32_t msr)>;

// Empty for a line that a scenario has no number for, as one that --patch adds.
std::string line_anchor(const SourceFrame& frame, const DebugInfo& debug_info);

// The number in the image's sources of the line that a line anchor names.
std::optional<int> line_in_image(const Anchor& anchor, const DebugInfo& debug_info);

// `{in: f, before: "call NAME"}` for each name of the static call, or the call through a member,
// that a backtrace has at `caller` and that has led to `callee`. Empty for any other call.
std::vector<std::string> indirect_call_anchors(Address caller, Address callee, const Image& image,
                                               const DebugInfo& debug_info);

// The most durable way to write a place as an anchor, on one line and without `hit`:
// `{in: f, before: rdpmc}`, `{in: f, after: "wrmsr GLOBAL_CTRL"}` or `{line: "ds.c:123"}`.
// Empty if the place has no source line.
std::string describe_anchor(const Visit& visit, const DebugInfo& debug_info,
                            const MsrNamer& msr_name);

}  // namespace pmusim
