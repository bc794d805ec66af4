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

RoundRunner::RoundRunner(const Node& cpu, const DriverFiles& files,
                         std::optional<DriverFiles> unpatched, causes::KnownFindings known)
    : catalog_(cpu, files.event_lists),
      driver_(std::make_unique<Driver>(files)),
      patch_(*driver_),
      unpatched_(std::move(unpatched)),
      known_(std::move(known)) {}

RoundResult RoundRunner::run(std::uint64_t seed, Round round,
                             const std::function<bool(const RoundResult&)>& goes_on,
                             const PhaseClock& clock) {
  std::optional<BaseKernel> base;
  if (unpatched_) {
    base.emplace(
        *unpatched_, kMostCpus, [this] { driver_.reset(); }, clock);
  }
  model::Platform platform(kMostCpus);
  const TimedTestbed testbed{{*driver_, platform}, clock};
  RoundResult result;
  if (!base) {
    known_.study(testbed, [&] { return !goes_on(result); });
  }
  coverage::BlockRecorder recorder(*driver_);
  Random random(seed, round.number);
  Fuzzer fuzzer(catalog_, patch_, testbed, recorder, random, result);
  Triage triage(testbed, base ? &*base : nullptr, known_, result);
  while (result.scenarios < round.scenarios && goes_on(result)) {
    for (const Failure& failure : fuzzer.try_next()) {
      triage.take(failure, fuzzer.effort());
    }
    for (const UnmodelledRun& run : fuzzer.take_unmodelled()) {
      triage.take(run);
    }
  }
  result.blocks = recorder.all_taken();
  return result;
}

}  // namespace pmusim::hunt
