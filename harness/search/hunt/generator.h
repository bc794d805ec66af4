#pragma once

#include <cstddef>
#include <utility>

#include "harness/search/hunt/bias.h"
#include "harness/search/hunt/event_generator.h"
#include "harness/search/hunt/step_generator.h"

namespace pmusim::hunt {

// Makes valid test cases, from nothing or from others.
class Generator {
 public:
  Generator(const Catalog& catalog, Random& random) : catalog_(catalog), random_(random) {}

  // It holds for all that is made from then on.
  void set_bias(Bias bias) { bias_ = std::move(bias); }

  TestCase invent();
  // A few small changes, one of which may be to take in a part of `donor`.
  TestCase mutate(TestCase test, const TestCase& donor);
  // Puts new steps just before the one at `position`, so that it meets another state.
  TestCase lead_up_to(TestCase test, std::size_t position);
  // Puts steps after the one at `position` that would show harm that it has done.
  TestCase follow_up(TestCase test, std::size_t position);

  StepGenerator steps_for(const TestCase& test) { return {test, catalog_, bias_, random_}; }

 private:
  EventGenerator events_for(const TestCase& test) { return {test, catalog_, bias_, random_}; }

  void draw_cpus(TestCase& test);
  void draw_tasks(TestCase& test);
  void draw_sample_rate(TestCase& test);
  void draw_hardware(TestCase& test);

  void grant(TestCase& test, Trait trait);
  void add_trait(TestCase& test);
  void follow_bias(TestCase& test);
  void open_another(TestCase& test, std::size_t position);
  void add_event(TestCase& test);
  void remove_event(TestCase& test);
  void change_event(TestCase& test);
  void insert_step(TestCase& test, std::size_t position);
  void add_step(TestCase& test);
  void append_steps(TestCase& test);
  void remove_step(TestCase& test);
  void change_step(TestCase& test);
  void move_step(TestCase& test);
  void splice(TestCase& test, TestCase donor);

  const Catalog& catalog_;
  Random& random_;
  Bias bias_;
};

}  // namespace pmusim::hunt
