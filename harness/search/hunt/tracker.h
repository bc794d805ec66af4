#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/search/hunt/corpus.h"
#include "harness/search/hunt/generator.h"
#include "harness/search/hunt/haul.h"
#include "harness/search/hunt/spots.h"
#include "harness/search/hunt/trial.h"

namespace pmusim::hunt {

// A schedule that broke a check.
struct Failure {
  Node document;
  Schedule schedule;
  Violation violation;  // the first
  Feature symptom = 0;  // equal for failures that look alike
  std::uint64_t effort = 0;
};

// A schedule that came to something that is not modelled.
struct UnmodelledRun {
  Node document;
  Schedule schedule;
  std::string gist;
  std::uint64_t times = 1;  // with the scenario's other schedules that stopped so
};

// Makes one scenario after another, each guided by what the earlier ones did, and runs it.
class Tracker {
 public:
  Tracker(const Palette& palette, const Aim& aim, const Stand& stand,
          coverage::BlockRecorder& recorder, Random& random, Haul& haul);

  // Returns the next scenario's first failure of each symptom.
  std::vector<Failure> try_next();
  std::vector<UnmodelledRun> take_unmodelled() { return std::exchange(unmodelled_, {}); }
  std::uint64_t effort() const { return effort_; }

 private:
  void run_once(const Sketch& sketch, std::uint64_t effort_limit);
  bool inject_into(const Corpus::Entry& entry);
  void sweep(Sketch& sketch, std::size_t host);
  bool interleave(const Sketch& sketch);
  bool soak(Sketch sketch);
  void try_something();
  void note(const Sketch& sketch, const Trial& trial, const Schedule& schedule,
            const Ending& ending);

  const Palette& palette_;
  Stand stand_;
  Random& random_;
  Haul& haul_;
  Generator generator_;
  Corpus corpus_;
  Footprint footprint_;
  Spots::Tries tries_;
  std::vector<Failure> failures_;
  std::vector<UnmodelledRun> unmodelled_;
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
