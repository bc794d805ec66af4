#include "harness/search/shrink/edit_tester.h"

#include <algorithm>
#include <stdexcept>

#include "harness/run/schedules/search.h"
#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/normal_form.h"

namespace pmusim::shrinking {
namespace {

constexpr std::uint64_t kMostSchedulesPerSearch = 2000;

// Places are copied with every candidate, and nobody reads a candidate's errors.
void forget_places(Node& node) {
  node.place = {};
  std::ranges::for_each(node.keys, forget_places);
  std::ranges::for_each(node.items, forget_places);
}

void number_anywheres(Node& document) {
  int number = 0;
  for (const Path& injection : all_injections(document)) {
    Node& at = *value_at(node_at(document, injection), "at");
    at.place.line = at.kind == Node::Kind::scalar ? ++number : 0;
  }
}

// Its index in the draft that the candidate was made from, unless it is new.
std::optional<std::size_t> former_index(const Injection& anywhere) {
  const int line = anywhere.at.spelling.place.line;
  return line == 0 ? std::nullopt : std::optional<std::size_t>(line - 1);
}

Schedule carried_over(const Draft& from, const Setup& setup) {
  Schedule schedule;
  for (const Injection* anywhere : setup.anywheres) {
    const std::optional<std::size_t> former = former_index(*anywhere);
    schedule.points.push_back(former ? from.schedule.points[*former] : 0);
  }
  const auto is_lost = [&](const Handover& handover) {
    return std::max(handover.cpu, handover.to) >= setup.scenario.cpu_count;
  };
  if (bounds_that_apply(setup, {}).preemptions &&
      std::ranges::none_of(from.schedule.handovers, is_lost)) {
    schedule.handovers = from.schedule.handovers;
  }
  return schedule;
}

// The landmark's hit of its instruction, then the last and the first.
std::vector<std::uint64_t> points_like(const Landmark& landmark, const Route& route) {
  std::vector<std::uint64_t> hits;
  for (std::size_t point = 0; point < route.instructions.size(); ++point) {
    if (route.instructions[point] == landmark.instruction) {
      hits.push_back(point);
    }
  }
  std::vector<std::uint64_t> points;
  for (const std::uint64_t hit : {landmark.earlier_hits, hits.size() - 1, std::uint64_t{0}}) {
    if (hit < hits.size() && std::ranges::count(points, hits[hit]) == 0) {
      points.push_back(hits[hit]);
    }
  }
  return points;
}

Landmark landmark_at(std::uint64_t point, const Route& route) {
  if (point >= route.instructions.size()) {
    return {};
  }
  const auto at = route.instructions.begin() + static_cast<std::ptrdiff_t>(point);
  return {*at, static_cast<std::uint64_t>(std::count(route.instructions.begin(), at, *at))};
}

// As when `overflow` is left with an event that has no period.
bool counts_half_the_range(const Draft& draft) {
  return std::ranges::any_of(draft.truths,
                             [](std::uint64_t truth) { return truth > model::kCounterMask / 4; });
}

}  // namespace

Node edited(const Draft& draft, const Edit& edit) {
  Node document = draft.document;
  edit(document);
  drop_leftovers(document);
  return document;
}

EditTester::EditTester(ShrinkContext& context, Node document, const Schedule& schedule,
                       const Violation& violation)
    : context_(context) {
  forget_places(document);
  normalise_shape(document);
  Candidate candidate(context, document, model::kNever);
  const std::vector<Violation> all = candidate.run(schedule);
  const auto found = std::ranges::find_if(all, [&](const Violation& each) {
    return each.check == violation.check && each.event == violation.event;
  });
  if (found == all.end()) {
    throw std::invalid_argument("the failure to shrink does not happen on its schedule");
  }
  symptom_.emplace(candidate.runner.setup(), *found, all, context.testbed.driver.debug_info());
  is_misuse_ = candidate.runner.watchdog().saw_misuse();
  original_ = draft_of(std::move(document), candidate, schedule, *found);
}

// The candidate has just run the schedule.
Draft EditTester::draft_of(Node document, Candidate& candidate, const Schedule& schedule,
                           const Violation& violation) const {
  number_anywheres(document);
  Draft draft{.document = std::move(document),
              .schedule = schedule,
              .violation = violation,
              .records = candidate.runner.watchdog().records(),
              .is_conclusive = !candidate.runner.machine().why_inconclusive()};
  for (std::size_t event = 0; event < candidate.runner.setup().facts.size(); ++event) {
    draft.truths.push_back(candidate.runner.machine().totals_of(event).truth);
  }
  for (std::size_t index = 0; index < schedule.points.size(); ++index) {
    draft.landmarks.push_back(
        landmark_at(schedule.points[index], candidate.route_of(index, schedule, false)));
  }
  return draft;
}

std::optional<Schedule> EditTester::search(const Draft& from, Candidate& candidate,
                                           const Test& fails) {
  SearchBounds bounds;
  bounds.preemptions = std::min<std::size_t>(from.schedule.handovers.size(), kMostPreemptions);
  std::optional<Schedule> found;
  std::uint64_t schedules = 0;
  const std::uint64_t weight = 1 + candidate.runner.watchdog().records() / kRecordsPerRun;
  Search(candidate.runner, bounds).run([&](const Schedule& schedule, const RunChecks& checks) {
    if (fails(candidate, checks.violations())) {
      found = schedule;
    }
    return !found && (schedules += weight) < kMostSchedulesPerSearch && !context_.is_stopped();
  });
  context_.runs += schedules;
  return found && fails(candidate, candidate.run(*found)) ? found : std::nullopt;
}

// If it finds one, that is the last schedule that the candidate has run.
std::optional<Schedule> EditTester::find_schedule(const Draft& from, Candidate& candidate,
                                                  Effort effort, const Test& fails) {
  Schedule schedule = carried_over(from, candidate.runner.setup());
  if (fails(candidate, candidate.run(schedule))) {
    return schedule;
  }
  if (effort == Effort::same_schedule || candidate.runner.watchdog().has_cut_short()) {
    return std::nullopt;
  }
  for (std::size_t index = 0; index < schedule.points.size(); ++index) {
    const std::optional<std::size_t> former =
        former_index(*candidate.runner.setup().anywheres[index]);
    const std::vector<std::uint64_t> points =
        former ? points_like(from.landmarks[*former], candidate.route_of(index, schedule, false))
               : std::vector<std::uint64_t>{};
    const std::uint64_t tried = schedule.points[index];
    for (const std::uint64_t point : points) {
      schedule.points[index] = point;
      if (point != tried && fails(candidate, candidate.run(schedule))) {
        return schedule;
      }
    }
    schedule.points[index] = points.empty() ? tried : points.front();
  }
  const bool has_choice = !schedule.points.empty() || !schedule.handovers.empty();
  return effort == Effort::search && has_choice ? search(from, candidate, fails) : std::nullopt;
}

std::optional<Draft> EditTester::examine(const Draft& from, Node document, Effort effort) {
  if (context_.is_stopped()) {
    return std::nullopt;
  }
  try {
    Candidate candidate(context_, document, from.records_allowed());
    Violation shown;
    const std::optional<Schedule> schedule = find_schedule(
        from, candidate, effort, [&](const Candidate& run, const std::vector<Violation>& all) {
          const Violation* found = symptom_->find_in(run.runner.setup(), all);
          if (found == nullptr || run.runner.watchdog().has_cut_short() ||
              (run.runner.watchdog().saw_misuse() && !is_misuse_) ||
              (from.is_conclusive && run.runner.machine().why_inconclusive())) {
            return false;
          }
          shown = *found;
          return true;
        });
    if (schedule) {
      Draft draft = draft_of(std::move(document), candidate, *schedule, shown);
      if (!counts_half_the_range(draft) || counts_half_the_range(from)) {
        return draft;
      }
    }
  } catch (const InputError&) {
    ++context_.runs;
  }
  return std::nullopt;
}

bool EditTester::is_cured(const Draft& from, const Node& document) {
  if (context_.is_stopped()) {
    return false;
  }
  try {
    Candidate candidate(context_, document, from.records_allowed());
    return !find_schedule(from, candidate, Effort::search,
                          [this](const Candidate& /*run*/, const std::vector<Violation>& all) {
                            return std::ranges::count(all, symptom_->check(), &Violation::check) !=
                                   0;
                          }) &&
           !candidate.runner.watchdog().has_cut_short();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace pmusim::shrinking
