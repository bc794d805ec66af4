#include "harness/hunt/triage.h"

#include <bit>

#include "harness/hunt/symptom.h"
#include "harness/shrink/nodes.h"

namespace pmusim::hunt {
namespace {

constexpr std::uint64_t kMostShrinkingRuns = 6000;
constexpr std::uint64_t kEffortOfAShrinkingRun = 300;

}  // namespace

bool Triage::is_worth_shrinking(const History& history, std::uint64_t effort_of_search) const {
  // A symptom that has had several causes may well have more.
  const std::uint64_t deserved = std::bit_width(history.seen) * (1 + history.causes.size());
  return history.shrunk == 0 || (history.shrunk < deserved && effort_ < effort_of_search / 2);
}

bool Triage::fails_unpatched(const Failure& failure, Reach reach) const {
  Node document = failure.document;
  shrinking::put(document, "schedule", schedule_node("any", failure.schedule));
  return baseline_->fails(one_line(document), wording_of(failure.violation), reach);
}

Shrunk Triage::shrink_it(const Failure& failure, bool heeds_baseline) {
  ShrinkRequest request{.document = failure.document,
                        .schedule = failure.schedule,
                        .violation = failure.violation,
                        .most_runs = kMostShrinkingRuns};
  if (heeds_baseline) {
    request.is_wanted = [&](const std::string& yaml) {
      return !baseline_->fails(yaml, wording_of(failure.violation), Reach::everywhere);
    };
  }
  Shrunk shrunk = shrink(request, stand_.driver, stand_.platform);
  effort_ += shrunk.runs * kEffortOfAShrinkingRun;
  return shrunk;
}

// Shrinking can slide from the patch's bug into an old one that looks the same.
std::optional<Shrunk> Triage::shrink_to_patch(const Failure& failure) {
  for (const bool heeds_baseline : {false, true}) {
    if (heeds_baseline && fails_unpatched(failure, Reach::everywhere)) {
      break;
    }
    Shrunk shrunk = shrink_it(failure, heeds_baseline);
    if (!baseline_->fails(one_line(shrunk.document), wording_of(shrunk.violation),
                          Reach::everywhere)) {
      return shrunk;
    }
  }
  return std::nullopt;
}

std::string Triage::file(Shrunk shrunk) {
  std::string key = std::string(check_name(shrunk.violation.check)) + "-" +
                    std::to_string(wording_of(shrunk.violation) % 10000);
  Finding& finding = haul_.findings[key];
  if (finding.times++ == 0 || shrunk.steps < finding.shrunk.steps) {
    finding.shrunk = std::move(shrunk);
  }
  return key;
}

void Triage::take(const Failure& failure, std::uint64_t effort_of_search) {
  // An error is the scenario's fault, unless only the patched kernel returns it.
  const bool is_error = failure.violation.check == Check::expect;
  const bool is_old = baseline_ != nullptr && fails_unpatched(failure, Reach::nearby);
  if (is_error && (baseline_ == nullptr || is_old || failure.schedule != Schedule{})) {
    ++haul_.refused[gist_of(failure.violation.message)];
    return;
  }
  if (is_old) {
    ++haul_.unpatched_too;
    return;
  }
  History& history = histories_[failure.symptom];
  ++history.seen;
  if (!is_worth_shrinking(history, effort_of_search)) {
    ++haul_.look_alikes;
    return;
  }
  ++history.shrunk;
  if (std::optional<Shrunk> shrunk =
          baseline_ != nullptr ? shrink_to_patch(failure) : shrink_it(failure, false)) {
    history.causes.insert(file(std::move(*shrunk)));
  } else {
    ++haul_.unpatched_too;
  }
}

}  // namespace pmusim::hunt
