#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/search/hunt/fuzzer.h"
#include "harness/search/recheck/blame.h"

namespace pmusim::hunt {

// Sorts a round's failures on a patched kernel into the patch's and the base's. A full judgement
// takes a second or two, so of the failures that look alike only some get one.
class PatchTriage {
 public:
  PatchTriage(const TimedTestbed& testbed, recheck::OtherKernel& base, HuntCounts& counts,
              recheck::Unmasking unmasking = {});

  void take(const Failure& failure);
  // Counts it against the patch, unless the base stops there too.
  void take(const UnmodelledRun& run);

  std::vector<Shrunk> blamed;
  std::vector<Shrunk> exposed;     // the first of each wording; it may not be shrunk
  std::vector<Shrunk> unverified;  // the time ended before they were judged

 private:
  struct History {
    std::uint64_t suspects = 0;
    std::uint64_t judged = 0;
    bool is_blamed = false;
  };

  void examine(const recheck::Failure& failure, History& history);
  void file(recheck::Ruling ruling, Shrunk shrunk);

  TimedTestbed testbed_;
  recheck::OtherKernel& base_;
  HuntCounts& counts_;
  recheck::Blame blame_;
  std::map<Feature, History> histories_;  // by symptom
  std::set<std::string> exposed_wordings_;
  std::set<std::string> shared_stops_;  // what the base has been seen to lack too
};

}  // namespace pmusim::hunt
