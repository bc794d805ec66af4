#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "harness/search/hunt/feedback.h"

namespace pmusim::hunt {

// A boot makes few records, so its cost is added to the effort.
inline constexpr std::uint64_t kEffortOfAnyRun = 1500;

// The passing test cases that did something new, and so are worth changing.
class Corpus {
 public:
  struct Entry {
    TestCase test;
    std::vector<Feedback::StepFacts> steps;
    std::uint64_t effort = 0;
    std::uint64_t picks = 0;
    bool was_soaked = false;
  };

  // The runs that reached one target.
  struct Pool {
    std::vector<Entry*> entries;
    std::uint64_t runs = 0;
    std::array<std::uint64_t, kTraitCount> runs_with_trait{};
  };

  explicit Corpus(const PatchTargets& patch);

  // Keeps the test case if its run had a new feature. Among the runs that reach a target, a feature
  // is new again, so that the changed code meets all that the rest of the driver does.
  void offer(const TestCase& test, const Feedback& feedback, std::uint64_t effort);
  bool is_new(const Feedback& feedback) const;

  const Pool& all() const { return pools_.back(); }
  const Pool& pool_of(PatchTargets::Target target) const { return pools_[target]; }
  // Prefers entries that are cheap, or that have seldom been picked. The pool must have some.
  static Entry& pick(const Pool& pool, Random& random);

 private:
  std::size_t rarest_target(const Feedback& feedback) const;

  const PatchTargets& patch_;
  std::deque<Entry> entries_;
  std::vector<Pool> pools_;  // one for each target, and then one of all entries
  std::vector<bool> seen_;
};

}  // namespace pmusim::hunt
