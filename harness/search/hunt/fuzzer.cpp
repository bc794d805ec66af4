#include "harness/search/hunt/fuzzer.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "harness/run/schedules/forks.h"
#include "harness/search/hunt/make_valid.h"
#include "harness/search/hunt/rivals.h"
#include "harness/search/hunt/settings_tour.h"
#include "harness/search/hunt/symptom.h"
#include "harness/search/hunt/test_case_document.h"

namespace pmusim::hunt {
namespace {

constexpr std::size_t kSchedulesInASweep = 24;
constexpr std::uint64_t kEffortOfASchedule = 400;
// Its author knew that the injection matters somewhere.
constexpr std::size_t kSchedulesForASeed = 48;
constexpr std::uint64_t kScenariosBeforeTour = 10;
constexpr std::uint64_t kEffortOfASoak = 200'000;

void drop_injections(TestCase& test) {
  for (TestStep& step : test.steps) {
    step.during.clear();
  }
}

// Picks a step that enters the driver, and best one that runs changed code.
std::optional<std::size_t> pick_host(const Corpus::Entry& entry, Random& random) {
  std::vector<std::uint64_t> weights;
  for (std::size_t index = 0; index < entry.test.steps.size(); ++index) {
    const Feedback::StepFacts& facts = entry.steps[index + 1];
    const bool can_host = facts.enters_driver && entry.test.steps[index].steps.empty();
    const unsigned rank =
        static_cast<unsigned>(facts.closeness) + (facts.runs_change_outside_nmi ? 1 : 0);
    weights.push_back(can_host ? 1U << 2 * rank : 0);
  }
  const bool has_any = std::ranges::any_of(weights, [](std::uint64_t one) { return one != 0; });
  return has_any ? std::optional(random.weighted(weights)) : std::nullopt;
}

}  // namespace

Fuzzer::Fuzzer(const Catalog& catalog, const PatchTargets& patch, const TimedTestbed& testbed,
               coverage::BlockRecorder& recorder, Random& random, RoundResult& result)
    : catalog_(catalog),
      patch_(patch),
      testbed_(testbed),
      random_(random),
      result_(result),
      generator_(catalog, random),
      seeds_(catalog),
      corpus_(patch),
      steering_(catalog, patch, corpus_, recorder),
      feedback_(recorder, patch) {}

void Fuzzer::watch(Runner& runner, const TestCase& test, RunLimits limits) {
  runner.limit_attempts(limits, &feedback_);
  feedback_.begin(test, runner.setup().facts);
}

// With an advance, so that a share of it is of use from the start.
std::uint64_t Fuzzer::whole_effort() const {
  constexpr std::uint64_t kAdvance = 40;
  return effort_ + (result_.scenarios + kAdvance) * kEffortOfAnyRun;
}

void Fuzzer::ask_base(const TestCase& test, const Schedule& schedule, std::uint64_t effort) {
  if (!blocks_on_base || !steering_.is_near_deletion(feedback_)) {
    return;
  }
  // A deleted condition leaves no trace in this kernel, so runs with nothing new get a share too.
  if (effort_on_base_ > whole_effort() / (corpus_.is_new(feedback_) ? 4 : 8)) {
    return;
  }
  effort_on_base_ += effort + kEffortOfAnyRun;
  for (const PatchTargets::Target target :
       patch_.targets_on_base(blocks_on_base(document_of(test, catalog_), schedule))) {
    feedback_.targets.insert(target);
  }
}

void Fuzzer::note(const TestCase& test, const Runner& runner, const Schedule& schedule,
                  const Outcome& outcome) {
  ++result_.schedules;
  effort_ += runner.watchdog().effort();
  if (outcome.verdict == Verdict::pass && runner.machine().not_modelled()) {
    ++result_.inconclusive["a scenario asked for something that is not modelled"];
  } else if (outcome.verdict == Verdict::pass && schedule.handovers.empty()) {
    ask_base(test, schedule, runner.watchdog().records());
    corpus_.offer(test, feedback_, runner.watchdog().effort());
    steering_.learn(test, feedback_);
  } else {
    note_trouble([&] { return document_of(test, catalog_); }, runner, schedule, outcome);
  }
}

void Fuzzer::note_trouble(const std::function<Node()>& document, const Runner& runner,
                          const Schedule& schedule, const Outcome& outcome) {
  if (outcome.verdict == Verdict::inconclusive && runner.machine().ended_early()) {
    // A run that only missed an injection is not counted here.
    const std::string gist = gist_of(outcome.reason);
    ++result_.inconclusive[gist];
    if (const auto like = std::ranges::find(unmodelled_, gist, &UnmodelledRun::gist);
        like != unmodelled_.end()) {
      ++like->times;
    } else if (outcome.reason.starts_with(kNotModelled)) {
      unmodelled_.push_back({document(), schedule, gist});
    }
  } else if (outcome.verdict == Verdict::fail) {
    const Violation& first = outcome.violations.front();
    const Feature symptom = symptom_of(first, runner.setup().facts);
    if (std::ranges::count(failures_, symptom, &Failure::symptom) == 0) {
      failures_.push_back({document(), schedule, first, symptom});
    }
  }
}

void Fuzzer::run_once(const TestCase& test, RunLimits limits) {
  Runner runner(document_of(test, catalog_), {}, testbed_);
  watch(runner, test, limits);
  const Schedule schedule{test.points()};
  note(test, runner, schedule, runner.attempt(schedule));
}

// After a long run, or when the time is over, a scenario gets no more schedules.
bool Fuzzer::has_had_enough(const Runner& runner) const {
  return runner.watchdog().effort() > kUsualRun.effort / 4 || testbed_.is_past(Phase::searching);
}

// Tries the host's last injection at several points.
void Fuzzer::sweep(TestCase& test, std::size_t host, std::size_t schedules) {
  TestInjection& injection = test.steps[host].during.back();
  Runner runner(document_of(test, catalog_), {}, testbed_);
  watch(runner, test, kUsualRun);
  runner.checkpoint_at(host + 1, {test.points()});
  feedback_.features.clear();
  const Feedback at_checkpoint = feedback_;

  const TestStep& first = injection.steps.front();
  const TestEvent* event = test.find(first.event);
  const bool needs_counter = first.verb <= Verb::fill_pebs && event->source->is_on_core();
  PointChooser chooser(feedback_, [&] {
    const auto counter =
        needs_counter ? feedback_.counter_of(event - test.events.data()) : std::nullopt;
    return !needs_counter || (counter && testbed_.platform.counter(*counter).running);
  });
  runner.attempt({test.points()}, {&chooser, host + 2});
  const std::vector<std::uint64_t> points = test.points();
  const unsigned anywhere = std::ranges::find(points, Schedule::kNowhere) - points.begin();
  // Cheap schedules get more tries, and dear ones fewer.
  const std::uint64_t last_effort = effort_ + schedules * kEffortOfASchedule;
  for (std::size_t runs = 0;
       runs < schedules / 2 || (runs < 4 * schedules && effort_ < last_effort); ++runs) {
    const std::optional<std::uint64_t> point =
        chooser.choose(feature_of(first.verb), tries_, random_);
    if (!point) {
      break;
    }
    injection.point = *point;
    feedback_.take_blocks();
    feedback_ = at_checkpoint;
    const Schedule schedule{test.points()};
    const Outcome outcome = runner.attempt(schedule, {.measured = anywhere});
    if (const Simulation& machine = runner.machine();
        outcome.verdict == Verdict::pass && machine.leeway() > 0) {
      const std::uint64_t covered = chooser.leave_out_next(machine.leeway());
      // An injection that did nothing has not tried those points either.
      const std::uint64_t cut =
          machine.effects()[runner.setup().anywheres[anywhere]->id].has_acted ? covered : 0;
      result_.schedules += cut;
      result_.cut_schedules.emplace(result_.cut_schedules.value_or(0) + cut);
    }
    note(test, runner, schedule, outcome);
    if (has_had_enough(runner)) {
      break;
    }
  }
}

// Returns false if no injection without a point is valid.
bool Fuzzer::sweep_unplaced(TestCase& test, std::size_t schedules) {
  make_valid(test, catalog_);
  const auto kept = std::ranges::find_if(test.steps, [](const TestStep& step) {
    return !step.during.empty() && step.during.back().point == Schedule::kNowhere;
  });
  if (kept != test.steps.end()) {
    sweep(test, kept - test.steps.begin(), schedules);
  }
  return kept != test.steps.end();
}

// The changed code may run only as the events are opened at the start, or closed at the end.
bool Fuzzer::stage_rival_at_ends(const Corpus::Entry& entry) {
  const auto is_near = [](const Feedback::StepFacts& facts) {
    return facts.closeness != Closeness::far;
  };
  if ((!is_near(entry.steps.front()) && !is_near(entry.steps.back())) ||
      (std::ranges::any_of(std::span(entry.steps).subspan(1, entry.test.steps.size()), is_near) &&
       random_.chance(75))) {
    return false;
  }
  Corpus::Entry spelt{entry.test};
  drop_injections(spelt.test);
  spell_out_opens_and_closes(spelt.test, catalog_);
  run_once(spelt.test, kUsualRun);
  spelt.steps = feedback_.steps;
  spelt.steps.resize(std::max(spelt.steps.size(), spelt.test.steps.size() + 1));
  const std::optional<std::size_t> host = pick_host(spelt, random_);
  return host && add_rival(spelt.test, *host, catalog_, random_) &&
         sweep_unplaced(spelt.test, kSchedulesInASweep);
}

bool Fuzzer::inject_into(const Corpus::Entry& entry, bool is_rival) {
  if (is_rival && stage_rival_at_ends(entry)) {
    return true;
  }
  const std::optional<std::size_t> host = pick_host(entry, random_);
  if (!host) {
    return false;
  }
  TestCase test = entry.test;
  if (test.points().size() > 1 || random_.chance(70)) {
    drop_injections(test);
  }
  if (!is_rival || !add_rival(test, *host, catalog_, random_)) {
    std::vector<TestStep> steps =
        generator_.steps_for(test).invent_injected({test, catalog_, *host}, test.steps[*host]);
    test.steps[*host].during.push_back({Schedule::kNowhere, std::move(steps)});
  }
  return sweep_unplaced(test, kSchedulesInASweep);
}

// Takes random walks down the tree of handovers between the lanes of `parallel`.
bool Fuzzer::interleave(const TestCase& test) {
  const auto parallel = std::ranges::find(test.steps, Verb::parallel, &TestStep::verb);
  if (parallel == test.steps.end()) {
    return false;
  }
  Runner runner(document_of(test, catalog_), {}, testbed_);
  watch(runner, test, kUsualRun);
  Schedule schedule{test.points()};
  runner.checkpoint_at(parallel - test.steps.begin() + 1, schedule);
  const Feedback at_checkpoint = feedback_;
  const SearchBounds bounds;
  ForkFinder finder(runner.machine(), runner.setup(), bounds);
  Conflicts conflicts;
  std::vector<Fork> first_forks;
  std::optional<Fork> fork;
  for (std::size_t runs = 0; runs < kSchedulesInASweep; ++runs) {
    feedback_ = at_checkpoint;
    finder.begin(schedule, fork ? &*fork : nullptr);
    note(test, runner, schedule, runner.attempt(schedule, {&finder}));
    finder.learn(conflicts);
    std::vector<Fork> forks = finder.forks();
    std::erase_if(forks,
                  [&](const Fork& one) { return one.site != 0 && !conflicts.contains(one.site); });
    first_forks = fork ? first_forks : forks;
    if (forks.empty() || schedule.handovers.size() >= *bounds.preemptions) {
      schedule.handovers.clear();
      forks = first_forks;
    }
    if (forks.empty() || has_had_enough(runner)) {
      break;
    }
    fork = random_.among(forks);
    schedule.handovers.push_back(fork->at);
  }
  return true;
}

// A soak costs as much as hundreds of other runs. Away from the change, it has to be earned first.
bool Fuzzer::soak(Corpus::Entry& entry) {
  const auto is_uncore = [](const TestEvent& event) { return event.is(Source::Kind::uncore); };
  const auto is_near = [](const Feedback::StepFacts& facts) {
    return facts.closeness != Closeness::far;
  };
  const bool is_changed = std::ranges::any_of(entry.steps, is_near);
  if (entry.was_soaked || std::ranges::none_of(entry.test.events, is_uncore) ||
      effort_of_soaks_ + (is_changed ? 0 : kEffortOfASoak) >
          whole_effort() / (is_changed ? 6 : 50)) {
    return false;
  }
  entry.was_soaked = true;
  TestCase test = entry.test;
  std::erase_if(test.events, std::not_fn(is_uncore));
  drop_injections(test);
  make_valid(test, catalog_);
  const std::optional<TestStep> step =
      generator_.steps_for(test).invent_soak({test, catalog_, test.steps.size()});
  if (step) {
    test.steps.push_back(*step);
    const std::uint64_t before = effort_;
    run_once(test, kLongRun);
    // The change may have been the other events' doing.
    const bool was_in_vain = is_changed && std::ranges::none_of(feedback_.steps, is_near);
    effort_of_soaks_ += (effort_ - before) * (was_in_vain ? 8 : 1);
  }
  return step.has_value();
}

bool Fuzzer::vary_around_change(const Corpus::Entry& entry) {
  const std::optional<std::size_t> step = pick_host(entry, random_);
  if (step) {
    run_once(random_.chance(60) ? generator_.follow_up(entry.test, *step)
                                : generator_.lead_up_to(entry.test, *step),
             kUsualRun);
  }
  return step.has_value();
}

// A change moves the points, so an injection is sometimes placed afresh.
void Fuzzer::mutate(const Corpus::Entry& entry) {
  TestCase test = generator_.mutate(entry.test, Corpus::pick(corpus_.all(), random_).test);
  const auto host = std::find_if(test.steps.rbegin(), test.steps.rend(),
                                 [](const TestStep& step) { return !step.during.empty(); });
  if (host != test.steps.rend() && random_.chance(15)) {
    host->during.back().point = Schedule::kNowhere;
    sweep_unplaced(test, kSchedulesInASweep / 2);
  } else {
    run_once(test, kUsualRun);
  }
}

void Fuzzer::tour_settings() {
  const Node document = settings_tour(catalog_, testbed_);
  Runner runner(document, {}, testbed_);
  runner.limit_attempts(kLongRun);
  ++result_.schedules;
  note_trouble([&] { return Node(document); }, runner, {}, runner.attempt({}));
  if (blocks_on_base && steering_.has_deletions()) {
    steering_.note_run_on_base(blocks_on_base(document, {}));
  }
}

void Fuzzer::try_something() {
  if (result_.scenarios == kScenariosBeforeTour) {
    return tour_settings();
  }
  Steering::Aim aim = steering_.next_aim(random_);
  generator_.set_bias(aim.bias);
  if (aim.parents->entries.empty() || random_.chance(aim.percent_fresh)) {
    return run_once(generator_.invent(), kUsualRun);
  }
  Corpus::Entry& parent = Corpus::pick(*aim.parents, random_);
  const std::uint64_t draw = random_.below(100);
  const bool is_done =
      soak(parent) || (draw < aim.bias.percent_injected
                           ? inject_into(parent, random_.chance(aim.bias.percent_rivals))
                       : draw < 40 ? interleave(parent.test)
                                   : draw >= 75 && vary_around_change(parent));
  if (!is_done) {
    mutate(parent);
  }
}

// Runs it without its injections, and then adds them one by one.
void Fuzzer::run_seed(TestCase test) {
  TestCase plain = test;
  drop_injections(plain);
  make_valid(plain, catalog_);
  run_once(plain, kUsualRun);
  if (test.points().size() > 1) {
    const auto has_injection = [](const TestStep& step) { return !step.during.empty(); };
    TestCase first = test;
    std::find_if(first.steps.rbegin(), first.steps.rend(), has_injection)->during.pop_back();
    if (!sweep_unplaced(first, kSchedulesForASeed)) {
      return;
    }
    std::ranges::find_if(test.steps, has_injection)->during.front().point = first.points().front();
  }
  sweep_unplaced(test, kSchedulesForASeed);
}

void Fuzzer::seed(const Node& document) {
  try {
    if (std::optional<TestCase> test = seeds_.convert(document)) {
      run_seed(std::move(*test));
    }
  } catch (const InputError&) {
    // It asks for something that this processor or kernel lacks.
  }
  feedback_.take_blocks();
}

std::vector<Failure> Fuzzer::try_next() {
  try {
    try_something();
  } catch (const InputError& error) {
    ++result_.refused[gist_of(error.cause())];
  }
  feedback_.take_blocks();
  // Now, because the caller may make the recorder forget.
  if (result_.scenarios % kScenariosBeforeTour == 0) {
    steering_.note_blocks_run();
  }
  ++result_.scenarios;
  return std::exchange(failures_, {});
}

}  // namespace pmusim::hunt
