#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/search/hunt/baseline.h"
#include "harness/search/hunt/tracker.h"
#include "harness/search/triage/known_findings.h"

namespace pmusim::hunt {

// Sorts failures into the haul. Shrinking is dear, so it gets the first failure of each unknown
// kind, and others only while it has had less than its share of the effort.
class Triage {
 public:
  // With a patch there is a `baseline`, and all that it does not show is new, whatever is `known`.
  Triage(const Stand& stand, const Baseline* baseline, const causes::KnownFindings& known,
         Haul& haul)
      : stand_(stand), baseline_(baseline), known_(known), haul_(haul) {}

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
  Shrunk shrink_it(const Failure& failure, bool heeds_baseline);
  std::optional<Shrunk> shrink_to_patch(const Failure& failure);
  void shrink_and_file(const Failure& failure, History& history);
  void leave_unverified(const Failure& failure);
  std::size_t file(const causes::Cause& cause, Shrunk shrunk);

  Stand stand_;
  const Baseline* baseline_;
  const causes::KnownFindings& known_;
  Haul& haul_;
  std::map<std::string, History> histories_;  // by the cause that a failure has before shrinking
  std::set<std::string> shared_stops_;        // the gists that the unpatched kernel has shown
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
