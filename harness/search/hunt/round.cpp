#include "harness/search/hunt/round.h"

#include <algorithm>

#include "harness/search/hunt/triage.h"

namespace pmusim::hunt {

Round round_of(std::uint64_t number, std::optional<std::uint64_t> most_scenarios) {
  constexpr std::uint64_t kFirstLength = 500;
  constexpr std::uint64_t kDoublings = 6;
  const std::uint64_t length = kFirstLength << std::min(number, kDoublings);
  const std::uint64_t before =
      length - kFirstLength + (number - std::min(number, kDoublings)) * length;
  const std::uint64_t end = std::min(before + length, most_scenarios.value_or(~std::uint64_t{0}));
  return {number, std::max(end, before) - before};
}

Grounds::Grounds(const Node& cpu, const DriverFiles& files, std::optional<DriverFiles> unpatched,
                 causes::KnownFindings known)
    : palette_(cpu, files.event_lists),
      driver_(std::make_unique<Driver>(files)),
      aim_(*driver_),
      unpatched_(std::move(unpatched)),
      known_(std::move(known)) {}

Haul Grounds::run(std::uint64_t seed, Round round, const std::function<bool(const Haul&)>& goes_on,
                  const PhaseClock& clock) {
  std::optional<Baseline> baseline;
  if (unpatched_) {
    baseline.emplace(
        *unpatched_, kMostCpus, [this] { driver_.reset(); }, clock);
  }
  model::Platform platform(kMostCpus);
  const Stand stand{*driver_, platform, clock};
  Haul haul;
  if (!baseline) {
    known_.study(*driver_, platform, [&] { return !goes_on(haul); });
  }
  coverage::BlockRecorder recorder(*driver_);
  Random random(seed, round.number);
  Tracker tracker(palette_, aim_, stand, recorder, random, haul);
  Triage triage(stand, baseline ? &*baseline : nullptr, known_, haul);
  while (haul.scenarios < round.scenarios && goes_on(haul)) {
    for (const Failure& failure : tracker.try_next()) {
      triage.take(failure, tracker.effort());
    }
    for (const UnmodelledRun& run : tracker.take_unmodelled()) {
      triage.take(run);
    }
  }
  haul.blocks = recorder.all_taken();
  return haul;
}

}  // namespace pmusim::hunt
