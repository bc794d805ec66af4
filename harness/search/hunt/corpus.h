#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "harness/search/hunt/footprint.h"

namespace pmusim::hunt {

// The passing sketches that did something new, and so are worth changing.
class Corpus {
 public:
  struct Entry {
    Sketch sketch;
    std::vector<Footprint::StepFacts> steps;
    std::uint64_t effort = 0;
    std::uint64_t picks = 0;
  };

  explicit Corpus(const Aim& aim);

  bool empty() const { return entries_.empty(); }
  // Keeps the sketch if its run had a new feature. Among the runs that reach a target, a feature is
  // new again, so that the changed code meets all that the rest of the driver does.
  void offer(const Sketch& sketch, const Footprint& footprint, std::uint64_t effort);
  // Mostly one that reaches a target; and rather a cheap one, or one that has had few turns.
  const Entry& pick(Random& random);

 private:
  struct Pool {
    std::vector<Entry*> entries;
    std::uint64_t runs = 0;
  };

  Pool& pick_pool(Random& random);

  const Aim& aim_;
  std::deque<Entry> entries_;
  std::vector<Pool> pools_;  // one for each target, and then one of all entries
  std::vector<bool> seen_;
};

}  // namespace pmusim::hunt
