#include "harness/search/recheck/portable_run.h"

#include <algorithm>

#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/normal_form.h"

namespace pmusim::recheck {
namespace {

bool have_same_checks(const Outcome& one, const Outcome& other) {
  return std::ranges::equal(one.violations, other.violations, {}, &Violation::check,
                            &Violation::check);
}

// An anchor can lie between two points, and then acts like one of them.
void settle_between_points(Runner& runner, Schedule& schedule, const Outcome& anchored) {
  if (schedule.points.empty() || have_same_checks(runner.attempt(schedule), anchored)) {
    return;
  }
  for (unsigned moved = 1; moved < 1U << std::min<std::size_t>(schedule.points.size(), 4);
       ++moved) {
    Schedule later = schedule;
    for (std::size_t index = 0; moved >> index != 0; ++index) {
      later.points[index] += later.points[index] != Schedule::kNowhere ? moved >> index & 1U : 0;
    }
    if (have_same_checks(runner.attempt(later), anchored)) {
      schedule = later;
      return;
    }
  }
}

}  // namespace

PortableRun make_portable(const Run& run, const Testbed& testbed) {
  using namespace shrinking;
  Node document = run.document();
  normalise_shape(document);
  PortableRun portable{run};
  Schedule& schedule = portable.run.schedule;
  Outcome anchored;
  {
    Stimuli stimuli;
    Runner runner(document, run.file, testbed);
    runner.limit_attempts(kLongestRun, &stimuli);
    anchored = runner.attempt(run.schedule);
    schedule.points = runner.machine().injected_points();
    if (runner.machine().ended_early()) {
      portable.stop = runner.machine().why_inconclusive().value_or("");
    }
    portable.stimuli = anchored.violations.empty()
                           ? stimuli.seen()
                           : stimuli.seen(anchored.violations.front().moment.record);
  }
  for (const Path& injection : all_injections(document)) {
    put(node_at(document, injection), "at", scalar_node("anywhere"));
  }
  portable.run.yaml = one_line(document);
  if (choices_in(schedule) > 0) {
    Runner runner(document, run.file, testbed);
    runner.limit_attempts(kLongestRun);
    settle_between_points(runner, schedule, anchored);
    for (std::size_t choice = 0; choice < choices_in(schedule); ++choice) {
      portable.routes.push_back(route_of(runner, schedule, choice, testbed.driver.debug_info()));
    }
  }
  return portable;
}

PlacedRun place(const PortableRun& portable, Runner& runner, const DebugInfo& debug_info,
                std::optional<std::uint32_t> pace) {
  Schedule own = portable.run.schedule;
  const std::size_t choices = choices_in(own);
  PlacedRun placed{own, std::vector<std::uint64_t>(choices), std::vector<std::uint64_t>(choices)};
  // A route depends on the choices that come before it in time, and their order is not known.
  for (std::size_t turn = 0; turn < (choices > 1 ? 2 * choices : choices); ++turn) {
    const std::size_t choice = turn % choices;
    const Route route = route_of(runner, placed.schedule, choice, debug_info, pace);
    const Counterpart found = counterpart_of(point_of(own, choice), portable.routes[choice], route);
    point_of(placed.schedule, choice) = found.point;
    placed.doubts[choice] = found.doubt;
    placed.lengths[choice] = route.size();
  }
  return placed;
}

}  // namespace pmusim::recheck
