#include "harness/search/hunt/test_case.h"

#include <algorithm>

namespace pmusim::hunt {

const TestEvent* TestCase::find(Letter name) const {
  const auto found = std::ranges::find(events, name, &TestEvent::name);
  return found == events.end() ? nullptr : &*found;
}

Letter TestCase::unused_letter() const {
  Letter letter = 'A';
  while (find(letter) != nullptr) {
    ++letter;
  }
  return letter;
}

std::vector<std::uint64_t> TestCase::points() const {
  std::vector<std::uint64_t> all;
  for (const TestStep& step : steps) {
    for (const TestInjection& injection : step.during) {
      all.push_back(injection.point);
    }
  }
  return all;
}

}  // namespace pmusim::hunt
