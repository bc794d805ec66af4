#include "harness/search/hunt/round.h"

#include <algorithm>
#include <array>
#include <utility>

#include "harness/search/hunt/patch_triage.h"
#include "harness/search/hunt/triage.h"

namespace pmusim::hunt {
namespace {

// A short hunt must not wait for the images of all the fixes. From the fourth round on, any may be
// built.
causes::FixChooser::Budget fixes_affordable_in(Round round) {
  constexpr std::uint64_t kScenariosForAnImage = 200;
  constexpr std::size_t kMostForOneFailure = 20;
  constexpr auto kLaterRounds = std::to_array<std::size_t>({12, 36, 200});
  const std::size_t images =
      round.number == 0
          ? 2 + round.scenarios / kScenariosForAnImage
          : kLaterRounds[std::min<std::size_t>(round.number, kLaterRounds.size()) - 1];
  return {images, std::min<std::size_t>(1 + images / 4, kMostForOneFailure)};
}

}  // namespace

Round round_of(std::uint64_t number, std::optional<std::uint64_t> most_scenarios) {
  constexpr std::uint64_t kFirstLength = 500;
  constexpr std::uint64_t kDoublings = 6;
  const std::uint64_t length = kFirstLength << std::min(number, kDoublings);
  const std::uint64_t before =
      length - kFirstLength + (number - std::min(number, kDoublings)) * length;
  const std::uint64_t end = std::min(before + length, most_scenarios.value_or(~std::uint64_t{0}));
  return {number, std::max(end, before) - before};
}

RoundRunner::RoundRunner(const Node& cpu, ImageRequest request, const DriverImage& image,
                         std::optional<DriverFiles> unpatched, causes::KnownFindings known)
    : request_(std::move(request)),
      left_out_fixes_(image.left_out_fixes),
      catalog_(cpu, image.files.event_lists),
      driver_(std::make_unique<Driver>(image.files)),
      patch_(*driver_),
      unpatched_(std::move(unpatched)),
      known_(std::move(known)) {}

RoundResult RoundRunner::run(std::uint64_t seed, Round round,
                             const std::function<bool(const RoundResult&)>& goes_on,
                             const PhaseClock& clock, const std::function<void(bool)>& on_build) {
  const auto is_past = [&](Phase phase) -> recheck::ShouldStop {
    return [&clock, phase] { return clock && clock() > phase; };
  };
  const recheck::ShouldStop stops_comparing = is_past(Phase::comparing);
  const auto unload_driver = [this] { driver_.reset(); };
  std::optional<recheck::OtherKernel> base;
  std::optional<causes::FixedKernels> fixed;
  if (unpatched_) {
    base.emplace(*unpatched_, kMostCpus, stops_comparing, unload_driver);
  } else {
    fixed.emplace(causes::FixedKernels::Settings{
        {request_}, known_.users_fixes(), kMostCpus, stops_comparing, unload_driver, on_build});
  }
  model::Platform platform(kMostCpus);
  const TimedTestbed testbed{{*driver_, platform}, clock};
  RoundResult result;
  std::optional<causes::Attributor> attributor;
  if (fixed) {
    // Left to the first failure, it could use up the time in which that must be judged.
    known_.study(testbed, [&] { return !goes_on(result); });
    attributor.emplace(known_, testbed,
                       causes::Attributor::Settings{
                           fixed->trials_on(0), fixes_affordable_in(round),
                           request_.with_fixes ? std::optional(left_out_fixes_) : std::nullopt,
                           is_past(Phase::shrinking), stops_comparing});
  }
  coverage::BlockRecorder recorder(*driver_);
  Random random(seed, round.number);
  Fuzzer fuzzer(catalog_, patch_, testbed, recorder, random, result);
  Triage triage(testbed, attributor ? &*attributor : nullptr, result);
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
