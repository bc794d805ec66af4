#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/hunt/baseline.h"
#include "harness/hunt/tracker.h"

namespace pmusim::hunt {

// Sorts failures into the haul. Shrinking is dear, so it gets the first failure of each symptom,
// and later ones only while it has had less than its share of the effort.
class Triage {
 public:
  // `baseline` is null without a patch.
  Triage(Stand stand, const Baseline* baseline, Haul& haul)
      : stand_(stand), baseline_(baseline), haul_(haul) {}

  void take(const Failure& failure, std::uint64_t effort_of_search);

 private:
  struct History {
    std::uint64_t seen = 0;
    std::uint64_t shrunk = 0;
    std::set<std::string> causes;
  };

  bool is_worth_shrinking(const History& history, std::uint64_t effort_of_search) const;
  bool fails_unpatched(const Failure& failure, Reach reach) const;
  Shrunk shrink_it(const Failure& failure, bool heeds_baseline);
  std::optional<Shrunk> shrink_to_patch(const Failure& failure);
  std::string file(Shrunk shrunk);

  Stand stand_;
  const Baseline* baseline_;
  Haul& haul_;
  std::map<Feature, History> histories_;  // by symptom
  std::uint64_t effort_ = 0;
};

}  // namespace pmusim::hunt
