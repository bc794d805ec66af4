#include "harness/search/hunt/triage.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "harness/search/hunt/symptom.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::hunt {
namespace {

constexpr std::uint64_t kMostShrinkingRuns = 6000;
constexpr std::uint64_t kEffortOfAShrinkingRun = 300;

}  // namespace

bool Triage::can_afford(const History& history, std::uint64_t effort_of_search) const {
  // A kind that has had several causes may well have more.
  const std::uint64_t deserved = std::bit_width(history.seen) * (1 + history.findings.size());
  return history.shrunk < deserved && effort_ < effort_of_search / 3;
}

bool Triage::fails_unpatched(const Failure& failure, Reach reach) const {
  return base_->fails(one_line(unshrunk(failure).document), wording_of(failure.violation), reach);
}

Shrunk Triage::shrink_it(const Failure& failure, bool heeds_base) {
  ShrinkRequest request{.document = failure.document,
                        .schedule = failure.schedule,
                        .violation = failure.violation,
                        .most_runs = kMostShrinkingRuns,
                        .should_stop = [this] { return testbed_.is_past(Phase::shrinking); }};
  if (heeds_base) {
    request.is_wanted = [&](const std::string& yaml) {
      return !base_->fails(yaml, wording_of(failure.violation), Reach::everywhere);
    };
  }
  Shrunk shrunk = shrink(request, testbed_);
  effort_ += shrunk.runs * kEffortOfAShrinkingRun;
  return shrunk;
}

// Shrinking can slide from the patch's bug into an old one that looks the same.
std::optional<Shrunk> Triage::shrink_to_patch(const Failure& failure) {
  for (const bool heeds_base : {false, true}) {
    if (heeds_base && fails_unpatched(failure, Reach::everywhere)) {
      break;
    }
    Shrunk shrunk = shrink_it(failure, heeds_base);
    const Feature wording = wording_of(shrunk.violation);
    // Only a small scenario can be searched well enough on the unpatched kernel to blame a patch.
    if (shrunk.was_stopped && (!shrunk.is_minimal || heeds_base)) {
      if (fails_unpatched(failure, Reach::everywhere)) {
        break;
      }
      throw OutOfTime{};
    }
    if (is_coincidence(shrunk.document, wording, testbed_)) {
      ++result_.coincidences;
      return std::nullopt;
    }
    if (!base_->fails(one_line(shrunk.document), wording, Reach::everywhere)) {
      return shrunk;
    }
  }
  ++result_.unpatched_too;
  return std::nullopt;
}

causes::Cause Triage::cause_of(const Node& document, const Schedule& schedule) const {
  std::optional<causes::Cause> cause = causes::diagnose({document, {}, schedule}, testbed_);
  if (!cause) {
    throw std::invalid_argument("a failure did not happen again");
  }
  return *cause;
}

Shrunk Triage::unshrunk(const Failure& failure) const {
  Shrunk whole{.document = failure.document,
               .schedule = failure.schedule,
               .violation = failure.violation,
               .steps = shrinking::all_steps(failure.document).size()};
  shrinking::put(whole.document, "fails",
                 shrinking::scalar_node(std::string(check_name(failure.violation.check))));
  if (failure.schedule != Schedule{}) {
    shrinking::put(whole.document, "schedule",
                   schedule_node(testbed_.driver.files().hash, failure.schedule));
  }
  return whole;
}

std::size_t Triage::file(const causes::Cause& cause, Shrunk shrunk) {
  const std::optional<std::string> known = known_.name_of(cause);
  auto finding = std::ranges::find_if(result_.findings, [&](const RoundFinding& old) {
    return old.known == known && (known || causes::same_cause(old.cause, cause));
  });
  if (finding == result_.findings.end()) {
    finding = result_.findings.insert(finding, {cause, known});
  }
  if (finding->times++ == 0 || shrunk.steps < finding->shrunk.steps) {
    finding->shrunk = std::move(shrunk);
  }
  return finding - result_.findings.begin();
}

bool Triage::is_set_aside(const Failure& failure) {
  const bool is_old = base_ != nullptr && fails_unpatched(failure, Reach::nearby);
  // An error is the scenario's fault, unless only the patched kernel returns it.
  if (failure.violation.check == Check::expect &&
      (base_ == nullptr || is_old || failure.schedule != Schedule{})) {
    ++result_.refused[gist_of(failure.violation.message)];
    return true;
  }
  result_.unpatched_too += is_old ? 1 : 0;
  return is_old;
}

void Triage::shrink_and_file(const Failure& failure, History& history) {
  std::optional<Shrunk> shrunk =
      base_ != nullptr ? shrink_to_patch(failure) : shrink_it(failure, false);
  if (!shrunk) {
    return;
  }
  const causes::Cause cause = cause_of(shrunk->document, shrunk->schedule);
  // What is left to drop may be all that keeps it from being recognised.
  if (shrunk->was_stopped && !shrunk->is_minimal && !known_.name_of(cause)) {
    throw OutOfTime{};
  }
  history.findings.insert(file(cause, std::move(*shrunk)));
}

void Triage::leave_unverified(const Failure& failure) {
  result_.unverified.emplace_back(unshrunk(failure)).was_stopped = true;
}

void Triage::examine(const Failure& failure, std::uint64_t effort_of_search) {
  // These runs are not the hunt's own, and add nothing to its coverage.
  const coverage::BlockRecorder aside(testbed_.driver);
  const causes::Cause rough = cause_of(failure.document, failure.schedule);
  const std::optional<std::string> known = known_.name_of(rough);
  History& history = histories_[known.value_or(rough.key())];
  const bool is_needed = history.seen++ == 0 && !known;
  if (is_needed || (can_afford(history, effort_of_search) && !testbed_.is_past(Phase::searching))) {
    ++history.shrunk;
    try {
      shrink_and_file(failure, history);
      return;
    } catch (const OutOfTime&) {
      if (is_needed) {
        throw;
      }
    }
  }
  if (known) {
    file(rough, unshrunk(failure));
  } else {
    ++result_.look_alikes;
  }
}

void Triage::take(const Failure& failure, std::uint64_t effort_of_search) {
  try {
    if (!is_set_aside(failure)) {
      examine(failure, effort_of_search);
    }
  } catch (const std::invalid_argument& error) {
    // That is a fault of pmusim's, but no reason to lose the rest of the round.
    ++result_.inconclusive[error.what()];
  } catch (const OutOfTime&) {
    leave_unverified(failure);
  }
}

void Triage::take(const UnmodelledRun& run) {
  Node document = run.document;
  if (run.schedule != Schedule{}) {
    shrinking::put(document, "schedule", schedule_node(testbed_.driver.files().hash, run.schedule));
  }
  bool is_shared = false;
  try {
    is_shared = base_ != nullptr && base_->stops(one_line(document), run.gist);
  } catch (const OutOfTime&) {
    is_shared = shared_stops_.contains(run.gist);
  }
  if (is_shared) {
    shared_stops_.insert(run.gist);
  } else if (run.schedule == Schedule{} || !shared_stops_.contains(run.gist)) {
    // A patch moves the points, so a schedule can miss a stop that both kernels have.
    result_.not_modelled[run.gist] += run.times;
  }
}

}  // namespace pmusim::hunt
