#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/review/patch/kernel_pair.h"
#include "harness/review/patch/library.h"
#include "harness/review/patch/search_plan.h"
#include "harness/search/hunt/phase.h"

// One round of a review's search: a short hunt on one processor, which starts from the library's
// scenarios that reach the patch.
namespace pmusim::review {

struct Seed {
  const LibraryScenario* scenario = nullptr;
  std::uint64_t weight = 0;
};

// What all rounds of one patch start from.
struct SearchInputs {
  const PatchImages& images;
  const coverage::PatchMap& patch;
  const std::vector<std::string>& cpus;
  std::vector<Seed> seeds;
  std::uint64_t seed = 0;
};

struct RoundReport {
  Findings findings;
  Evidence evidence;
  std::uint64_t scenarios = 0;
  std::uint64_t schedules = 0;
};

// Only a worker can run one. `goes_on` is asked before each scenario.
RoundReport run_round(const SearchInputs& inputs, const PlannedRound& round,
                      const std::function<bool(bool has_blamed)>& goes_on,
                      const hunt::PhaseClock& clock);

}  // namespace pmusim::review
