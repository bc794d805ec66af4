#pragma once

#include <cstdint>

#include "harness/search/hunt/bias.h"

namespace pmusim::hunt {

// Draws events, and their aspects one by one, within a test case's traits.
class EventGenerator {
 public:
  EventGenerator(const TestCase& test, const Catalog& catalog, const Bias& bias, Random& random)
      : test_(test), catalog_(catalog), bias_(bias), random_(random) {}

  TestEvent invent();
  void redraw_an_aspect(TestEvent& event);
  // Gives it one of the things that the bias names, if there are any.
  void follow_bias(TestEvent& event);
  // A period, or for an event in frequency mode a frequency.
  std::uint64_t draw_rate(const TestEvent& event);

 private:
  bool uses(Trait trait, unsigned percent) { return test_.has(trait) && random_.chance(percent); }
  const Source* draw_core_source(const CoreSources& core, bool is_precise);
  std::uint64_t draw_branch_filter();
  void draw_place(TestEvent& event);
  void draw_source(TestEvent& event);
  void draw_sampling(TestEvent& event);
  void draw_sample(TestEvent& event);
  void draw_attributes(TestEvent& event);
  void draw_start(TestEvent& event);
  void draw_flaw(TestEvent& event);

  const TestCase& test_;
  const Catalog& catalog_;
  const Bias& bias_;
  Random& random_;
};

}  // namespace pmusim::hunt
