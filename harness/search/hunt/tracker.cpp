#include "harness/search/hunt/tracker.h"

#include <algorithm>
#include <utility>

#include "harness/run/schedules/forks.h"
#include "harness/search/hunt/mend.h"
#include "harness/search/hunt/sketch_document.h"
#include "harness/search/hunt/step_inventor.h"
#include "harness/search/hunt/symptom.h"

namespace pmusim::hunt {
namespace {

constexpr std::size_t kSchedulesInASweep = 24;

void drop_injections(Sketch& sketch) {
  for (SketchStep& step : sketch.steps) {
    step.during.clear();
  }
}

// A step that enters the driver, and more likely one that runs changed code.
std::optional<std::size_t> pick_host(const Corpus::Entry& entry, Random& random) {
  std::vector<std::uint64_t> weights;
  for (std::size_t index = 0; index < entry.sketch.steps.size(); ++index) {
    const Footprint::StepFacts& facts = entry.steps[index + 1];
    const bool can_host = facts.enters_driver && entry.sketch.steps[index].steps.empty();
    weights.push_back(can_host ? 1U << 2 * static_cast<unsigned>(facts.closeness) : 0);
  }
  const bool has_any = std::ranges::any_of(weights, [](std::uint64_t one) { return one != 0; });
  return has_any ? std::optional(random.weighted(weights)) : std::nullopt;
}

}  // namespace

Tracker::Tracker(const Palette& palette, const Aim& aim, const Stand& stand,
                 coverage::BlockRecorder& recorder, Random& random, Haul& haul)
    : palette_(palette),
      stand_(stand),
      random_(random),
      haul_(haul),
      generator_(palette, random),
      corpus_(aim),
      footprint_(recorder, aim) {}

void Tracker::note(const Sketch& sketch, const Trial& trial, const Schedule& schedule,
                   const Ending& ending) {
  ++haul_.schedules;
  effort_ += ending.effort;
  if (ending.kind == Ending::Kind::passed && schedule.handovers.empty()) {
    corpus_.offer(sketch, footprint_, ending.effort);
  } else if (ending.kind == Ending::Kind::inconclusive) {
    const std::string gist = gist_of(ending.reason);
    ++haul_.inconclusive[gist];
    if (const auto like = std::ranges::find(unmodelled_, gist, &UnmodelledRun::gist);
        like != unmodelled_.end()) {
      ++like->times;
    } else if (ending.is_not_modelled()) {
      unmodelled_.push_back({document_of(sketch, palette_), schedule, gist});
    }
  } else if (ending.kind == Ending::Kind::failed || ending.kind == Ending::Kind::refused) {
    const Feature symptom = symptom_of(ending.violations.front(), trial.setup().facts);
    if (std::ranges::count(failures_, symptom, &Failure::symptom) == 0) {
      failures_.push_back({document_of(sketch, palette_), schedule, ending.violations.front(),
                           symptom, ending.effort});
    }
  }
}

void Tracker::run_once(const Sketch& sketch, std::uint64_t effort_limit) {
  Trial trial(document_of(sketch, palette_), stand_, effort_limit, &footprint_);
  footprint_.begin(sketch, trial.setup().facts);
  const Schedule schedule{sketch.points()};
  note(sketch, trial, schedule, trial.run(schedule));
}

// Tries the host's last injection at several points.
void Tracker::sweep(Sketch& sketch, std::size_t host) {
  SketchInjection& injection = sketch.steps[host].during.back();
  Trial trial(document_of(sketch, palette_), stand_, kUsualEffortLimit, &footprint_);
  footprint_.begin(sketch, trial.setup().facts);
  trial.branch_at(host + 1, {sketch.points()});
  footprint_.features.clear();
  const Footprint at_branch = footprint_;

  const SketchStep& first = injection.steps.front();
  const SketchEvent* event = sketch.find(first.event);
  const bool needs_counter = first.verb <= Verb::fill_pebs && event->source->is_on_core();
  Spots spots(footprint_, [&] {
    const auto counter =
        needs_counter ? footprint_.counter_of(event - sketch.events.data()) : std::nullopt;
    return !needs_counter || (counter && stand_.platform.counter(*counter).running);
  });
  trial.run({sketch.points()}, &spots, host + 2);
  for (const std::uint64_t point :
       spots.choose(kSchedulesInASweep, feature_of(first.verb), tries_, random_)) {
    injection.point = point;
    footprint_.take_blocks();
    footprint_ = at_branch;
    const Schedule schedule{sketch.points()};
    const Ending ending = trial.run(schedule);
    note(sketch, trial, schedule, ending);
    if (ending.effort > kUsualEffortLimit / 4 || stand_.is_past(Phase::searching)) {
      break;
    }
  }
}

bool Tracker::inject_into(const Corpus::Entry& entry) {
  const std::optional<std::size_t> host = pick_host(entry, random_);
  if (!host) {
    return false;
  }
  Sketch sketch = entry.sketch;
  if (sketch.points().size() > 1 || random_.chance(70)) {
    drop_injections(sketch);
  }
  std::vector<SketchStep> steps =
      StepInventor(sketch, palette_, random_)
          .invent_injected({sketch, palette_, *host}, sketch.steps[*host]);
  sketch.steps[*host].during.push_back({Schedule::kNowhere, std::move(steps)});
  mend(sketch, palette_);
  const auto kept = std::ranges::find_if(sketch.steps, [](const SketchStep& step) {
    return !step.during.empty() && step.during.back().point == Schedule::kNowhere;
  });
  if (kept != sketch.steps.end()) {
    sweep(sketch, kept - sketch.steps.begin());
  }
  return kept != sketch.steps.end();
}

// Takes random walks down the tree of handovers between the lanes of `parallel`.
bool Tracker::interleave(const Sketch& sketch) {
  const auto parallel = std::ranges::find(sketch.steps, Verb::parallel, &SketchStep::verb);
  if (parallel == sketch.steps.end()) {
    return false;
  }
  Trial trial(document_of(sketch, palette_), stand_, kUsualEffortLimit, &footprint_);
  footprint_.begin(sketch, trial.setup().facts);
  Schedule schedule{sketch.points()};
  trial.branch_at(parallel - sketch.steps.begin() + 1, schedule);
  const Footprint at_branch = footprint_;
  const SearchBounds bounds;
  ForkFinder finder(trial.machine(), trial.setup(), bounds);
  Conflicts conflicts;
  std::vector<Fork> first_forks;
  std::optional<Fork> fork;
  for (std::size_t runs = 0; runs < kSchedulesInASweep; ++runs) {
    footprint_ = at_branch;
    finder.begin(schedule, fork ? &*fork : nullptr);
    const Ending ending = trial.run(schedule, &finder);
    note(sketch, trial, schedule, ending);
    finder.learn(conflicts);
    std::vector<Fork> forks = finder.forks();
    std::erase_if(forks,
                  [&](const Fork& one) { return one.site != 0 && !conflicts.contains(one.site); });
    first_forks = fork ? first_forks : forks;
    if (forks.empty() || schedule.handovers.size() >= *bounds.preemptions) {
      schedule.handovers.clear();
      forks = first_forks;
    }
    if (forks.empty() || ending.effort > kUsualEffortLimit / 4 ||
        stand_.is_past(Phase::searching)) {
      break;
    }
    fork = random_.among(forks);
    schedule.handovers.push_back(fork->at);
  }
  return true;
}

bool Tracker::soak(Sketch sketch) {
  std::erase_if(sketch.events, [](const SketchEvent& event) { return event.is_sampling(); });
  drop_injections(sketch);
  mend(sketch, palette_);
  const std::optional<SketchStep> step =
      StepInventor(sketch, palette_, random_).invent_soak({sketch, palette_, sketch.steps.size()});
  if (step) {
    sketch.steps.push_back(*step);
    run_once(sketch, kHighestEffortLimit);
  }
  return step.has_value();
}

void Tracker::try_something() {
  if (corpus_.empty() || random_.chance(haul_.scenarios < 200 ? 70 : 25)) {
    run_once(generator_.invent(), kUsualEffortLimit);
    return;
  }
  const Corpus::Entry& parent = corpus_.pick(random_);
  const std::uint64_t draw = random_.below(1000);
  const bool is_done = draw < 5     ? soak(parent.sketch)
                       : draw < 200 ? inject_into(parent)
                                    : draw < 400 && interleave(parent.sketch);
  if (!is_done) {
    run_once(generator_.mutate(parent.sketch, corpus_.pick(random_).sketch), kUsualEffortLimit);
  }
}

std::vector<Failure> Tracker::try_next() {
  try {
    try_something();
  } catch (const InputError& error) {
    ++haul_.refused[gist_of(error.cause())];
  }
  ++haul_.scenarios;
  footprint_.take_blocks();
  return std::exchange(failures_, {});
}

}  // namespace pmusim::hunt
