#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "harness/search/hunt/fuzzer.h"
#include "harness/search/triage/attributor.h"

namespace pmusim::hunt {

// Sorts a round's failures on a kernel without patches into new and known ones. Each is tried with
// the fixes that have explained others of its look. Shrinking is slow, so after a failure has
// stayed unexplained, others of its look are shrunk only within a share of the effort.
class Triage {
 public:
  // With a patch there is no `attributor`, and only take_blamed() may be called.
  Triage(const TimedTestbed& testbed, causes::Attributor* attributor, RoundResult& result)
      : testbed_(testbed), attributor_(attributor), result_(result) {}

  void take(const Failure& failure, std::uint64_t effort_of_search);
  void take(const UnmodelledRun& run) { result_.not_modelled[run.gist] += run.times; }
  // Files a failure that has been shrunk, and blamed on a patch.
  void take_blamed(Shrunk shrunk) { file(std::nullopt, std::move(shrunk)); }

 private:
  // Of the failures that no single cause has explained.
  struct History {
    std::uint64_t seen = 0;
    std::uint64_t tried = 0;
    std::set<std::size_t> findings;
  };

  void examine(const recheck::Failure& failure, History& history, std::uint64_t effort_of_search);
  void examine_look_alike(const recheck::Failure& failure, History& history,
                          std::uint64_t effort_of_search);
  void attribute(const recheck::Failure& failure, History& history);
  bool can_afford(const History& history, std::uint64_t effort_of_search) const;
  std::size_t file(const std::optional<std::string>& known, Shrunk shrunk);

  TimedTestbed testbed_;
  causes::Attributor* attributor_;
  RoundResult& result_;
  std::map<Feature, History> histories_;  // by symptom
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
