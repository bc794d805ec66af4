#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "harness/search/hunt/aim.h"
#include "harness/search/hunt/haul.h"
#include "harness/search/hunt/palette.h"
#include "harness/search/hunt/phase.h"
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

// What all rounds of a hunt start from.
class Grounds {
 public:
  // Throws InputError if `cpu` names no profile.
  Grounds(const Node& cpu, const DriverFiles& files, std::optional<DriverFiles> unpatched,
          causes::KnownFindings known);

  // A process can run one round only. `goes_on` is asked after each scenario, and once it has
  // said no it must stay so.
  Haul run(std::uint64_t seed, Round round, const std::function<bool(const Haul&)>& goes_on,
           const PhaseClock& clock);

  Driver& driver() { return *driver_; }

 private:
  Palette palette_;
  std::unique_ptr<Driver> driver_;
  Aim aim_;
  std::optional<DriverFiles> unpatched_;
  causes::KnownFindings known_;
};

}  // namespace pmusim::hunt
