#pragma once

#include <deque>
#include <optional>

#include "harness/search/hunt/test_case.h"

// Turns an event of a written scenario into one of a test case.
namespace pmusim::hunt {

constexpr Letter letter_of(EventIndex index) {
  return static_cast<Letter>('A' + index);
}

// A core event that the processor lacks becomes one that it has, and an event of a PMU that it
// lacks gives nothing. Encodings that are not in the catalog are added to `sources`.
std::optional<TestEvent> convert_event(const Event& written, EventIndex index, const TestCase& test,
                                       const Catalog& catalog, std::deque<Source>& sources);

}  // namespace pmusim::hunt
