#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/images.h"
#include "harness/search/hunt/catalog.h"
#include "harness/search/hunt/patch_targets.h"
#include "harness/search/hunt/phase.h"
#include "harness/search/hunt/round_result.h"
#include "harness/search/triage/known_findings.h"

namespace pmusim::hunt {

// A hunt is a sequence of rounds. Each starts afresh and depends on the seed and its number alone,
// so it makes no difference which process, on which machine, runs it.
struct Round {
  std::uint64_t number = 0;
  std::uint64_t scenarios = 0;
};

// The rounds grow, so that a short hunt has several and a long one has time to learn. A round past
// the hunt's `most_scenarios` has none.
Round round_of(std::uint64_t number, std::optional<std::uint64_t> most_scenarios);

// Holds what all rounds of a hunt start from, and runs one of them.
class RoundRunner {
 public:
  // `image` is that of `request`. Throws InputError if `cpu` names no profile.
  RoundRunner(const Node& cpu, ImageRequest request, const DriverImage& image,
              std::optional<DriverFiles> unpatched, causes::KnownFindings known);

  // A process can run one round only. `goes_on` is asked after each scenario, and once it has
  // said no it must stay so. `on_build` is told, in another process, when the building of a kernel
  // with a fix begins and ends.
  RoundResult run(std::uint64_t seed, Round round,
                  const std::function<bool(const RoundResult&)>& goes_on, const PhaseClock& clock,
                  const std::function<void(bool is_building)>& on_build);

  Driver& driver() { return *driver_; }

 private:
  ImageRequest request_;
  std::vector<std::string> left_out_fixes_;
  Catalog catalog_;
  std::unique_ptr<Driver> driver_;
  PatchTargets patch_;
  std::optional<DriverFiles> unpatched_;
  causes::KnownFindings known_;
};

}  // namespace pmusim::hunt
