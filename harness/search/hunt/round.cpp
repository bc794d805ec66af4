#include "harness/search/hunt/round.h"

#include <algorithm>
#include <utility>

#include "harness/search/hunt/patch_triage.h"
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
  std::optional<recheck::OtherKernel> base;
  if (unpatched_) {
    base.emplace(
        *unpatched_, kMostCpus, [&] { return clock && clock() > Phase::comparing; },
        [this] { driver_.reset(); });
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
  Triage triage(testbed, known_, result);
  std::optional<PatchTriage> patch_triage;
  if (base) {
    patch_triage.emplace(testbed, *base, result);
  }
  std::size_t blamed = 0;
  while (result.scenarios < round.scenarios && goes_on(result)) {
    for (const Failure& failure : fuzzer.try_next()) {
      patch_triage ? patch_triage->take(failure) : triage.take(failure, fuzzer.effort());
    }
    for (const UnmodelledRun& run : fuzzer.take_unmodelled()) {
      patch_triage ? patch_triage->take(run) : triage.take(run);
    }
    for (; patch_triage && blamed < patch_triage->blamed.size(); ++blamed) {
      triage.take_blamed(patch_triage->blamed[blamed]);
    }
  }
  if (patch_triage) {
    result.unverified = std::move(patch_triage->unverified);
  }
  result.blocks = recorder.all_taken();
  return result;
}

}  // namespace pmusim::hunt
