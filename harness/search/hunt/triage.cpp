#include "harness/search/hunt/triage.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "harness/search/hunt/symptom.h"
#include "harness/search/recheck/shrunk_failure.h"
#include "harness/search/triage/describe.h"

namespace pmusim::hunt {
namespace {

constexpr std::uint64_t kEffortOfAShrinkingRun = 300;

}  // namespace

bool Triage::can_afford(const History& history, std::uint64_t effort_of_search) const {
  // A kind that has had several causes may well have more.
  const std::uint64_t deserved = std::bit_width(history.seen) * (1 + history.findings.size());
  return history.tried < deserved && effort_ < effort_of_search / 3;
}

std::size_t Triage::file(const std::optional<std::string>& known, Shrunk shrunk) {
  const causes::Cause cause =
      causes::describe(recheck::failure_in(shrunk), testbed_.driver.debug_info());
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

void Triage::attribute(const recheck::Failure& failure, History& history) {
  causes::Attribution found = attributor_->attribute(failure);
  effort_ += found.shrunk ? found.shrunk->runs * kEffortOfAShrinkingRun : 0;
  const std::size_t finding = file(
      found.known, found.shrunk ? std::move(*found.shrunk) : unshrunk(failure, testbed_.driver));
  if (found.known && found.known != causes::kAllFixes) {
    --history.seen;
  } else {
    ++history.tried;
    history.findings.insert(finding);
  }
}

void Triage::examine(const recheck::Failure& failure, History& history,
                     std::uint64_t effort_of_search) {
  // These runs are not the hunt's own, and add nothing to its coverage.
  const coverage::BlockRecorder aside(testbed_.driver);
  if (const std::optional<std::string> known = attributor_->by_earlier_fixes(failure)) {
    file(known, unshrunk(failure, testbed_.driver));
  } else if (history.seen++ == 0) {
    attribute(failure, history);
  } else if (testbed_.is_past(Phase::searching)) {
    ++result_.look_alikes;
  } else {
    try {
      examine_look_alike(failure, history, effort_of_search);
    } catch (const OutOfTime&) {
      ++result_.look_alikes;
    }
  }
}

void Triage::examine_look_alike(const recheck::Failure& failure, History& history,
                                std::uint64_t effort_of_search) {
  if (can_afford(history, effort_of_search)) {
    attribute(failure, history);
  } else if (const std::optional<std::string> known = attributor_->without_shrinking(failure)) {
    file(known, unshrunk(failure, testbed_.driver));
    --history.seen;
  } else {
    ++result_.look_alikes;
  }
}

void Triage::take(const Failure& failure, std::uint64_t effort_of_search) {
  if (failure.violation.check == Check::expect) {
    ++result_.refused[gist_of(failure.violation.message)];
    return;
  }
  const recheck::Failure whole{{one_line(failure.document), {}, failure.schedule},
                               failure.violation};
  try {
    examine(whole, histories_[failure.symptom], effort_of_search);
  } catch (const std::invalid_argument& error) {
    // That is a fault of pmusim's, but no reason to lose the rest of the round.
    ++result_.inconclusive[error.what()];
  } catch (const OutOfTime&) {
    result_.unverified.push_back(unshrunk(whole, testbed_.driver));
  }
}

}  // namespace pmusim::hunt
