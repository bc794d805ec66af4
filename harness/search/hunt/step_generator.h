#pragma once

#include <optional>
#include <vector>

#include "harness/search/hunt/bias.h"
#include "harness/search/hunt/situation.h"

namespace pmusim::hunt {

// At the top level; in `repeat` or a lane; in `do`.
enum class StepPlace : std::uint8_t { top, nested, injected };

bool may_stand(Verb verb, StepPlace place);
std::optional<Trait> trait_of(Verb verb);  // that a test case needs for such steps

// Draws steps that a test case's traits and a situation allow.
class StepGenerator {
 public:
  StepGenerator(const TestCase& test, const Catalog& catalog, const Bias& bias, Random& random)
      : test_(test), catalog_(catalog), bias_(bias), random_(random) {}

  // These give nothing if many tries find no step.
  std::optional<TestStep> invent(const Situation& situation);
  std::optional<TestStep> invent(const Situation& situation, Verb verb);
  // What happens in the middle of `host`.
  std::vector<TestStep> invent_injected(const Situation& situation, const TestStep& host);
  // Work for the events that are enabled, which shows whether they still count and sample.
  std::vector<TestStep> invent_work(const Situation& situation);
  // Work that lasts until counters wrap, for those that cannot interrupt and so rely on timers.
  std::optional<TestStep> invent_soak(const Situation& situation);

 private:
  bool uses(Trait trait, unsigned percent) { return test_.has(trait) && random_.chance(percent); }
  Verb draw_verb(StepPlace place);
  std::optional<TestStep> draw(const Situation& situation, Verb verb,
                               std::optional<unsigned> stopped = {});
  void draw_operands(TestStep& step, const TestEvent& event, const Situation& situation);
  std::uint64_t draw_occurrences(const TestEvent& event);
  void draw_ioctl(TestStep& step);
  void draw_run(TestStep& step);
  void draw_setting(TestStep& step);
  void draw_nested(TestStep& step, const Situation& situation);

  const TestCase& test_;
  const Catalog& catalog_;
  const Bias& bias_;
  Random& random_;
};

}  // namespace pmusim::hunt
