#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "harness/search/hunt/test_case.h"

namespace pmusim::hunt {

// A field of perf_event_attr, with a value that it may have.
struct Attribute {
  std::string_view name;
  std::uint64_t value = 1;
};

struct SampleType {
  std::string_view name;
  Attribute needs;
};

// All that a hunt's events can have, beside `ip`.
std::span<const SampleType> sample_types();
std::span<const SampleType> rich_sample_types();
std::span<const Attribute> event_attributes();
void add_sample_type(TestEvent& event, const SampleType& type);
void add_attribute(TestEvent& event, const Attribute& attribute);

// Draws events, and their aspects one by one, within a test case's traits.
class EventGenerator {
 public:
  EventGenerator(const TestCase& test, const Catalog& catalog, Random& random)
      : test_(test), catalog_(catalog), random_(random) {}

  TestEvent invent();
  void redraw_an_aspect(TestEvent& event);
  // A period, or for an event in frequency mode a frequency.
  std::uint64_t draw_rate(const TestEvent& event);

 private:
  bool uses(Trait trait, unsigned percent) { return test_.has(trait) && random_.chance(percent); }
  const Source* draw_core_source(const CoreSources& core, bool is_precise);
  void draw_place(TestEvent& event);
  void draw_source(TestEvent& event);
  void draw_sampling(TestEvent& event);
  void draw_sample(TestEvent& event);
  void draw_attributes(TestEvent& event);
  void draw_start(TestEvent& event);

  const TestCase& test_;
  const Catalog& catalog_;
  Random& random_;
};

}  // namespace pmusim::hunt
