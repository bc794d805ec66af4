#include "harness/search/hunt/patch_triage.h"

#include <bit>
#include <stdexcept>
#include <utility>

#include "harness/search/hunt/symptom.h"

namespace pmusim::hunt {
namespace {

// So many suspects of one symptom are judged, and after them ever fewer.
constexpr std::uint64_t kJudgedInAnyCase = 4;
// With so many new failures, the verdict is clear and one more tells little.
constexpr std::size_t kMostBlamed = 4;

}  // namespace

PatchTriage::PatchTriage(const TimedTestbed& testbed, recheck::OtherKernel& base,
                         HuntCounts& counts, recheck::Unmasking unmasking)
    : testbed_(testbed),
      base_(base),
      counts_(counts),
      blame_(
          testbed, base, [this] { return testbed_.is_past(Phase::shrinking); },
          [this] { return testbed_.is_past(Phase::comparing); }, unmasking) {}

void PatchTriage::file(recheck::Ruling ruling, Shrunk shrunk) {
  using recheck::Ruling;
  if (ruling == Ruling::new_failure) {
    blamed.push_back(std::move(shrunk));
    return;
  }
  ++(ruling == Ruling::coincidence ? counts_.coincidences : counts_.unpatched_too);
  if (ruling == Ruling::exposed && shrunk.violation.check != Check::expect &&
      exposed_wordings_.insert(recheck::wording_of(shrunk.violation)).second) {
    exposed.push_back(std::move(shrunk));
  }
}

void PatchTriage::examine(const recheck::Failure& failure, History& history) {
  // These runs are not the hunt's own, and add nothing to its coverage.
  const coverage::BlockRecorder aside(testbed_.driver);
  if (const recheck::Ruling ruling = blame_.glance(failure);
      ruling != recheck::Ruling::new_failure) {
    file(ruling, recheck::unshrunk(failure, testbed_.driver));
    return;
  }
  if (!std::has_single_bit(++history.suspects) && history.judged >= kJudgedInAnyCase) {
    ++counts_.look_alikes;
    return;
  }
  ++history.judged;
  auto [ruling, shrunk] = blame_.judge(failure);
  history.is_blamed = ruling == recheck::Ruling::new_failure;
  file(ruling, std::move(shrunk));
}

void PatchTriage::take(const Failure& failure) {
  const recheck::Failure found{{one_line(failure.document), {}, failure.schedule},
                               failure.violation};
  History& history = histories_[failure.symptom];
  try {
    const bool is_old = blame_.fails_alike_before(found);
    // An error is the scenario's fault, unless only the patched kernel returns it.
    if (failure.violation.check == Check::expect && (is_old || failure.schedule != Schedule{})) {
      ++counts_.refused[gist_of(failure.violation.message)];
    } else if (is_old) {
      ++counts_.unpatched_too;
    } else if (history.is_blamed || blamed.size() >= kMostBlamed) {
      ++counts_.look_alikes;
    } else {
      examine(found, history);
    }
  } catch (const std::invalid_argument& error) {
    // That is a fault of pmusim's, but no reason to lose the rest of the round.
    ++counts_.inconclusive[error.what()];
  } catch (const OutOfTime&) {
    unverified.push_back(recheck::unshrunk(found, testbed_.driver));
  }
}

void PatchTriage::take(const UnmodelledRun& run) {
  const std::string lacking = recheck::unmodelled_in(run.gist);
  if (!shared_stops_.contains(lacking) || run.schedule == Schedule{}) {
    const coverage::BlockRecorder aside(testbed_.driver);
    const recheck::Answer before = base_.search_for(
        {.portable = recheck::make_portable({one_line(run.document), {}, run.schedule}, testbed_),
         .depth = recheck::Depth::in_place});
    if (recheck::unmodelled_in(gist_of(before.stop)) == lacking) {
      shared_stops_.insert(lacking);
    } else {
      counts_.not_modelled[run.gist] += run.times;
    }
  }
}

}  // namespace pmusim::hunt
