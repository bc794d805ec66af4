#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "harness/search/hunt/corpus.h"
#include "harness/search/hunt/generator.h"
#include "harness/search/hunt/phase.h"
#include "harness/search/hunt/point_chooser.h"
#include "harness/search/hunt/round_result.h"
#include "harness/search/hunt/seed_converter.h"
#include "harness/search/hunt/steering.h"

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

  // If set, it gives the blocks that a scenario runs on the kernel before the patch, which shows
  // whether deleted lines would have run. It is asked about passing scenarios that come near them,
  // for at most a fifth of the effort.
  std::function<std::vector<coverage::Block>(const Node& document, const Schedule&)> blocks_on_base;

  // Runs as much of a written scenario as a hunt can say, on the catalog's processor, and keeps it
  // for varying. Its failures come with the next try_next(). It is not counted as a scenario, and
  // is ignored if nothing of it can be used.
  void seed(const Node& document);
  // Returns the next scenario's first failure of each symptom.
  std::vector<Failure> try_next();
  std::vector<UnmodelledRun> take_unmodelled() { return std::exchange(unmodelled_, {}); }
  std::uint64_t effort() const { return effort_; }

 private:
  void run_once(const TestCase& test, RunLimits limits);
  bool stage_rival_at_ends(const Corpus::Entry& entry);
  bool inject_into(const Corpus::Entry& entry, bool is_rival);
  void sweep(TestCase& test, std::size_t host, std::size_t schedules);
  bool sweep_unplaced(TestCase& test, std::size_t schedules);
  void run_seed(TestCase test);
  void ask_base(const TestCase& test, const Schedule& schedule, std::uint64_t effort);
  bool interleave(const TestCase& test);
  bool soak(Corpus::Entry& entry);
  bool vary_around_change(const Corpus::Entry& entry);
  void mutate(const Corpus::Entry& entry);
  void tour_settings();
  void note_trouble(const std::function<Node()>& document, const Runner& runner,
                    const Schedule& schedule, const Outcome& outcome);
  std::uint64_t whole_effort() const;
  void try_something();
  bool has_had_enough(const Runner& runner) const;
  void watch(Runner& runner, const TestCase& test, RunLimits limits);
  void note(const TestCase& test, const Runner& runner, const Schedule& schedule,
            const Outcome& outcome);

  const Catalog& catalog_;
  const PatchTargets& patch_;
  TimedTestbed testbed_;
  Random& random_;
  RoundResult& result_;
  Generator generator_;
  SeedConverter seeds_;
  Corpus corpus_;
  Steering steering_;
  Feedback feedback_;
  PointChooser::Tries tries_;
  std::vector<Failure> failures_;
  std::vector<UnmodelledRun> unmodelled_;
  std::uint64_t effort_ = 0;
  std::uint64_t effort_on_base_ = 0;
  std::uint64_t effort_of_soaks_ = 0;
};

}  // namespace pmusim::hunt
