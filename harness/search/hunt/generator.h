#pragma once

#include "harness/search/hunt/sketch.h"

namespace pmusim::hunt {

// Makes valid sketches, from nothing or from others.
class Generator {
 public:
  Generator(const Palette& palette, Random& random) : palette_(palette), random_(random) {}

  Sketch invent();
  // A few small changes, one of which may be to take in a part of `donor`.
  Sketch mutate(Sketch sketch, const Sketch& donor);

 private:
  void draw_cpus(Sketch& sketch);
  void draw_tasks(Sketch& sketch);
  void draw_sample_rate(Sketch& sketch);
  void draw_hardware(Sketch& sketch);

  void add_trait(Sketch& sketch);
  void add_event(Sketch& sketch);
  void remove_event(Sketch& sketch);
  void change_event(Sketch& sketch);
  void insert_step(Sketch& sketch, std::size_t position);
  void add_step(Sketch& sketch);
  void append_steps(Sketch& sketch);
  void remove_step(Sketch& sketch);
  void change_step(Sketch& sketch);
  void move_step(Sketch& sketch);
  void splice(Sketch& sketch, Sketch donor);

  const Palette& palette_;
  Random& random_;
};

}  // namespace pmusim::hunt
