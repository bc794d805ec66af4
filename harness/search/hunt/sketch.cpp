#include "harness/search/hunt/sketch.h"

#include <algorithm>

namespace pmusim::hunt {

const SketchEvent* Sketch::find(Letter name) const {
  const auto found = std::ranges::find(events, name, &SketchEvent::name);
  return found == events.end() ? nullptr : &*found;
}

Letter Sketch::unused_letter() const {
  Letter letter = 'A';
  while (find(letter) != nullptr) {
    ++letter;
  }
  return letter;
}

std::vector<std::uint64_t> Sketch::points() const {
  std::vector<std::uint64_t> all;
  for (const SketchStep& step : steps) {
    for (const SketchInjection& injection : step.during) {
      all.push_back(injection.point);
    }
  }
  return all;
}

void for_each_step(std::vector<SketchStep>& steps, const std::function<void(SketchStep&)>& visit) {
  for (SketchStep& step : steps) {
    visit(step);
    for_each_step(step.steps, visit);
    for (SketchInjection& injection : step.during) {
      for_each_step(injection.steps, visit);
    }
  }
}

}  // namespace pmusim::hunt
