#pragma once

#include <array>
#include <vector>

#include "harness/search/hunt/event_options.h"
#include "harness/search/hunt/test_case.h"

// What the generator should draw more often than usual, in order to reach some code.
namespace pmusim::hunt {

struct Bias {
  std::array<unsigned, kTraitCount> traits{};  // the percentage of test cases that get it anyway
  std::array<unsigned, kVerbCount> verbs{};    // how many times its weight is added
  unsigned percent_plain = 0;                  // of test cases, before `traits` are added
  unsigned percent_injected = 20;              // of the variations of kept test cases
  unsigned percent_rivals = 30;                // of the injections
  std::vector<const Source*> sources;
  std::vector<const SampleType*> samples;
  std::vector<const Attribute*> attributes;
  std::vector<const Flaw*> flaws;

  unsigned& of(Trait trait) { return traits[static_cast<std::size_t>(trait)]; }
  unsigned& of(Verb verb) { return verbs[static_cast<std::size_t>(verb)]; }
};

}  // namespace pmusim::hunt
