#pragma once

#include "harness/search/hunt/test_case.h"

namespace pmusim::hunt {

// Makes valid test cases, from nothing or from others.
class Generator {
 public:
  Generator(const Catalog& catalog, Random& random) : catalog_(catalog), random_(random) {}

  TestCase invent();
  // A few small changes, one of which may be to take in a part of `donor`.
  TestCase mutate(TestCase test, const TestCase& donor);

 private:
  void draw_cpus(TestCase& test);
  void draw_tasks(TestCase& test);
  void draw_sample_rate(TestCase& test);
  void draw_hardware(TestCase& test);

  void add_trait(TestCase& test);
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
};

}  // namespace pmusim::hunt
