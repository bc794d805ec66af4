#pragma once

#include <vector>

#include "harness/run/outcome.h"
#include "harness/run/schedules/tally.h"

namespace pmusim {

// For the verdict of a command that does not search what stands under `explore`.
std::vector<std::string> unsearched_caveats(const Scenario& scenario);

// Runs a scenario under the checks: its stored schedule, or else each way of placing its
// `anywhere`s, with one interleaving of `parallel`.
class Runner {
 public:
  Runner(const Setup& setup, Simulation& machine) : setup_(setup), machine_(machine) {}

  // Is told once, with the schedules so far, if run() takes long.
  std::function<void(std::uint64_t schedules)> when_slow;
  // If set, true ends run() early, with no pass.
  std::function<bool()> should_stop;

  Outcome run();
  Outcome run(const Schedule& schedule);
  // Replays the schedules that the tally names.
  Outcome conclude(const Tally& tally);

  // Runs one schedule again from power-on, for sinks that are too slow to watch them all.
  void replay(const Schedule& schedule, const std::vector<record::Sink*>& sinks);
  void replay_inspected(const Schedule& schedule, const std::vector<record::Sink*>& sinks,
                        Inspector& inspector, bool traps_every_point);

 private:
  void rewind(const Schedule& schedule, const std::vector<record::Sink*>& sinks);
  Outcome run_stored(const StoredSchedule& stored);
  Outcome run_only(const Schedule& schedule);
  Outcome run_everywhere();

  const Setup& setup_;
  Simulation& machine_;
};

}  // namespace pmusim
