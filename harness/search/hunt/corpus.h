#pragma once

#include <cstdint>
#include <deque>
#include <optional>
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
  };

  explicit Corpus(const PatchTargets& patch);

  bool empty() const { return entries_.empty(); }
  // Keeps the test case if its run had a new feature. Among the runs that reach a target, a feature
  // is new again, so that the changed code meets all that the rest of the driver does.
  void offer(const TestCase& test, const Feedback& feedback, std::uint64_t effort);
  bool is_new(const Feedback& feedback) const;
  // Whether the run came as near to a deleted line as any has.
  bool is_near_deletion(const Feedback& feedback) const;
  // Prefers entries that reach a target, that are cheap, or that have seldom been picked.
  const Entry& pick(Random& random);

 private:
  struct Pool {
    std::vector<Entry*> entries;
    std::uint64_t runs = 0;
  };

  std::optional<PatchTargets::Target> nearest_reached(const PatchTargets::Goal& goal) const;
  std::size_t rarest_target(const Feedback& feedback) const;
  Pool& pick_pool(Random& random);

  const PatchTargets& patch_;
  std::deque<Entry> entries_;
  std::vector<Pool> pools_;  // one for each target, and then one of all entries
  std::vector<bool> seen_;
};

}  // namespace pmusim::hunt
