#pragma once

#include <cstdint>
#include <functional>

namespace pmusim::hunt {

// A hunt whose time runs out gives up one kind of work after another. Each phase names the first
// kind that may still go on.
enum class Phase : std::uint8_t { searching, shrinking, comparing, over };
using PhaseClock = std::function<Phase()>;

// Thrown where a question about a failure has no answer when the hunt is over.
struct OutOfTime {};

}  // namespace pmusim::hunt
