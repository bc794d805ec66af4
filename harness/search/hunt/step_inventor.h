#pragma once

#include <optional>
#include <vector>

#include "harness/search/hunt/situation.h"

namespace pmusim::hunt {

// Draws steps that a sketch's traits and a situation allow.
class StepInventor {
 public:
  StepInventor(const Sketch& sketch, const Palette& palette, Random& random)
      : sketch_(sketch), palette_(palette), random_(random) {}

  // These give nothing if many tries find no step.
  std::optional<SketchStep> invent(const Situation& situation);
  std::optional<SketchStep> invent(const Situation& situation, Verb verb);
  // What happens in the middle of `host`.
  std::vector<SketchStep> invent_injected(const Situation& situation, const SketchStep& host);
  // Work that lasts until counters wrap, for those that cannot interrupt and so rely on timers.
  std::optional<SketchStep> invent_soak(const Situation& situation);

 private:
  enum class Place : std::uint8_t { top, nested, injected };

  bool uses(Trait trait, unsigned percent) { return sketch_.has(trait) && random_.chance(percent); }
  Verb draw_verb(Place place);
  std::optional<SketchStep> draw(const Situation& situation, Verb verb,
                                 std::optional<unsigned> stopped = {});
  void draw_operands(SketchStep& step, const SketchEvent& event, const Situation& situation);
  std::uint64_t draw_occurrences(const SketchEvent& event);
  void draw_ioctl(SketchStep& step);
  void draw_run(SketchStep& step);
  void draw_setting(SketchStep& step);
  void draw_nested(SketchStep& step, const Situation& situation);

  const Sketch& sketch_;
  const Palette& palette_;
  Random& random_;
};

}  // namespace pmusim::hunt
