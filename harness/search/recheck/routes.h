#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/run/runner.h"

// Finds a point of one image in another. Points are numbered by the compiled code, so any edit
// moves them, but most still come from the same source lines in the same order.
namespace pmusim::recheck {

// A schedule's choices are the points of its injections, and then those of its handovers.
std::size_t choices_in(const Schedule& schedule);
std::uint64_t& point_of(Schedule& schedule, std::size_t choice);

// For each point where a choice could be made, a hash of its source line's text.
using Route = std::vector<std::uint64_t>;

// It runs the schedule without that choice, and takes one attempt.
Route route_of(Runner& runner, Schedule schedule, std::size_t choice, const DebugInfo& debug_info,
               std::optional<std::uint32_t> pace = {});

struct Counterpart {
  std::uint64_t point = 0;
  std::uint64_t doubt = 0;  // in points either way; 0 where the code is the same
};

Counterpart counterpart_of(std::uint64_t point, const Route& from, const Route& to);

}  // namespace pmusim::recheck
