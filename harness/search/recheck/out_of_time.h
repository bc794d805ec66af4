#pragma once

namespace pmusim::recheck {

// Thrown where the time ends before a question about a failure has its answer.
struct OutOfTime {};

}  // namespace pmusim::recheck
