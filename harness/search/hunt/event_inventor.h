#pragma once

#include "harness/search/hunt/sketch.h"

namespace pmusim::hunt {

// Draws events, and their aspects one by one, within a sketch's traits.
class EventInventor {
 public:
  EventInventor(const Sketch& sketch, const Palette& palette, Random& random)
      : sketch_(sketch), palette_(palette), random_(random) {}

  SketchEvent invent();
  void redraw_an_aspect(SketchEvent& event);
  // A period, or for an event in frequency mode a frequency.
  std::uint64_t draw_rate(const SketchEvent& event);

 private:
  bool uses(Trait trait, unsigned percent) { return sketch_.has(trait) && random_.chance(percent); }
  const Source* draw_core_source(const CoreSources& core, bool is_precise);
  void draw_place(SketchEvent& event);
  void draw_source(SketchEvent& event);
  void draw_sampling(SketchEvent& event);
  void draw_sample(SketchEvent& event);
  void draw_attributes(SketchEvent& event);
  void draw_start(SketchEvent& event);

  const Sketch& sketch_;
  const Palette& palette_;
  Random& random_;
};

}  // namespace pmusim::hunt
