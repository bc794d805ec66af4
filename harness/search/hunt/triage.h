#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/search/hunt/fuzzer.h"
#include "harness/search/triage/known_findings.h"

namespace pmusim::hunt {

// Sorts a round's failures on a kernel without patches into new and known ones. Shrinking is slow,
// so it is done for the first failure of each unknown cause, and for others only within its share
// of the effort.
class Triage {
 public:
  Triage(const TimedTestbed& testbed, const causes::KnownFindings& known, RoundResult& result)
      : testbed_(testbed), known_(known), result_(result) {}

  void take(const Failure& failure, std::uint64_t effort_of_search);
  void take(const UnmodelledRun& run) { result_.not_modelled[run.gist] += run.times; }
  // Files a failure that has been shrunk, and blamed on a patch.
  void take_blamed(Shrunk shrunk);

 private:
  struct History {
    std::uint64_t seen = 0;
    std::uint64_t shrunk = 0;
    std::set<std::size_t> findings;
  };

  void examine(const Failure& failure, std::uint64_t effort_of_search);
  causes::Cause cause_of(const Node& document, const Schedule& schedule) const;

  bool can_afford(const History& history, std::uint64_t effort_of_search) const;
  Shrunk unshrunk(const Failure& failure) const;
  Shrunk shrink_it(const Failure& failure);
  void shrink_and_file(const Failure& failure, History& history);
  std::size_t file(const causes::Cause& cause, Shrunk shrunk);

  TimedTestbed testbed_;
  const causes::KnownFindings& known_;
  RoundResult& result_;
  std::map<std::string, History> histories_;  // by the cause that a failure has before shrinking
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
