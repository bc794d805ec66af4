#include "harness/search/hunt/triage.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "harness/search/hunt/symptom.h"
#include "harness/search/recheck/blame.h"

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

Shrunk Triage::shrink_it(const Failure& failure) {
  ShrinkRequest request{.document = failure.document,
                        .schedule = failure.schedule,
                        .violation = failure.violation,
                        .most_runs = kMostShrinkingRuns,
                        .should_stop = [this] { return testbed_.is_past(Phase::shrinking); }};
  Shrunk shrunk = shrink(request, testbed_);
  effort_ += shrunk.runs * kEffortOfAShrinkingRun;
  return shrunk;
}

causes::Cause Triage::cause_of(const Node& document, const Schedule& schedule) const {
  std::optional<causes::Cause> cause = causes::diagnose({document, {}, schedule}, testbed_);
  if (!cause) {
    throw std::invalid_argument("a failure did not happen again");
  }
  return *cause;
}

Shrunk Triage::unshrunk(const Failure& failure) const {
  return recheck::unshrunk({{one_line(failure.document), {}, failure.schedule}, failure.violation},
                           testbed_.driver);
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

void Triage::take_blamed(Shrunk shrunk) {
  const coverage::BlockRecorder aside(testbed_.driver);
  const causes::Cause cause = cause_of(shrunk.document, shrunk.schedule);
  file(cause, std::move(shrunk));
}

void Triage::shrink_and_file(const Failure& failure, History& history) {
  Shrunk shrunk = shrink_it(failure);
  const causes::Cause cause = cause_of(shrunk.document, shrunk.schedule);
  // What is left to drop may be all that keeps it from being recognised.
  if (shrunk.was_stopped && !shrunk.is_minimal && !known_.name_of(cause)) {
    throw OutOfTime{};
  }
  history.findings.insert(file(cause, std::move(shrunk)));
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
    if (failure.violation.check == Check::expect) {
      ++result_.refused[gist_of(failure.violation.message)];
    } else {
      examine(failure, effort_of_search);
    }
  } catch (const std::invalid_argument& error) {
    // That is a fault of pmusim's, but no reason to lose the rest of the round.
    ++result_.inconclusive[error.what()];
  } catch (const OutOfTime&) {
    result_.unverified.push_back(unshrunk(failure));
  }
}

}  // namespace pmusim::hunt
