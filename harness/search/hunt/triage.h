#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/search/hunt/base_kernel.h"
#include "harness/search/hunt/fuzzer.h"
#include "harness/search/triage/known_findings.h"

namespace pmusim::hunt {

// Sorts a round's failures into new, known and old ones. Shrinking is slow, so it is done for the
// first failure of each unknown cause, and for others only within its share of the effort.
class Triage {
 public:
  // With a patch there is a `base`, and a failure that it does not have is new, whatever is
  // `known`.
  Triage(const TimedTestbed& testbed, BaseKernel* base, const causes::KnownFindings& known,
         RoundResult& result)
      : testbed_(testbed), base_(base), known_(known), result_(result) {}

  void take(const Failure& failure, std::uint64_t effort_of_search);
  // Counts it against the hunt, unless the unpatched kernel stops there too.
  void take(const UnmodelledRun& run);

 private:
  struct History {
    std::uint64_t seen = 0;
    std::uint64_t shrunk = 0;
    std::set<std::size_t> findings;
  };

  bool is_set_aside(const Failure& failure);
  void examine(const Failure& failure, std::uint64_t effort_of_search);
  bool fails_unpatched(const Failure& failure, Reach reach) const;
  causes::Cause cause_of(const Node& document, const Schedule& schedule) const;

  bool can_afford(const History& history, std::uint64_t effort_of_search) const;
  Shrunk unshrunk(const Failure& failure) const;
  Shrunk shrink_it(const Failure& failure, bool heeds_base);
  std::optional<Shrunk> shrink_to_patch(const Failure& failure);
  void shrink_and_file(const Failure& failure, History& history);
  void leave_unverified(const Failure& failure);
  std::size_t file(const causes::Cause& cause, Shrunk shrunk);

  TimedTestbed testbed_;
  BaseKernel* base_;
  const causes::KnownFindings& known_;
  RoundResult& result_;
  std::map<std::string, History> histories_;  // by the cause that a failure has before shrinking
  std::set<std::string> shared_stops_;        // the gists that the unpatched kernel has shown
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
