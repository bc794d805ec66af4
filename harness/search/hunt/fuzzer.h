#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/search/hunt/corpus.h"
#include "harness/search/hunt/generator.h"
#include "harness/search/hunt/phase.h"
#include "harness/search/hunt/point_chooser.h"
#include "harness/search/hunt/round_result.h"

namespace pmusim::hunt {

// A schedule that broke a check.
struct Failure {
  Node document;
  Schedule schedule;
  Violation violation;  // the first
  Feature symptom = 0;  // equal for failures that look alike
};

// A schedule that came to something that is not modelled.
struct UnmodelledRun {
  Node document;
  Schedule schedule;
  std::string gist;
  std::uint64_t times = 1;  // with the scenario's other schedules that stopped so
};

// Makes one scenario after another, each guided by what the earlier ones did, and runs it.
class Fuzzer {
 public:
  Fuzzer(const Catalog& catalog, const PatchTargets& patch, const TimedTestbed& testbed,
         coverage::BlockRecorder& recorder, Random& random, RoundResult& result);

  // Returns the next scenario's first failure of each symptom.
  std::vector<Failure> try_next();
  std::vector<UnmodelledRun> take_unmodelled() { return std::exchange(unmodelled_, {}); }
  std::uint64_t effort() const { return effort_; }

 private:
  void run_once(const TestCase& test, RunLimits limits);
  bool inject_into(const Corpus::Entry& entry);
  void sweep(TestCase& test, std::size_t host);
  bool interleave(const TestCase& test);
  bool soak(TestCase test);
  void try_something();
  bool has_had_enough(const Runner& runner) const;
  void watch(Runner& runner, const TestCase& test, RunLimits limits);
  void note(const TestCase& test, const Runner& runner, const Schedule& schedule,
            const Outcome& outcome);

  const Catalog& catalog_;
  TimedTestbed testbed_;
  Random& random_;
  RoundResult& result_;
  Generator generator_;
  Corpus corpus_;
  Feedback feedback_;
  PointChooser::Tries tries_;
  std::vector<Failure> failures_;
  std::vector<UnmodelledRun> unmodelled_;
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
