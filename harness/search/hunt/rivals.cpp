#include "harness/search/hunt/rivals.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "harness/scenario/search_keys.h"
#include "harness/search/hunt/make_valid.h"
#include "harness/search/hunt/situation.h"

namespace pmusim::hunt {
namespace {

struct Odds {
  Verb verb;
  std::uint64_t weight;
};

constexpr auto kOdds = std::to_array<Odds>(
    {{Verb::open, 16},    {Verb::close, 14}, {Verb::enable, 5},      {Verb::disable, 7},
     {Verb::read, 7},     {Verb::reset, 2},  {Verb::period, 3},      {Verb::mmap, 4},
     {Verb::munmap, 5},   {Verb::poll, 2},   {Verb::redirect, 3},    {Verb::count, 3},
     {Verb::overflow, 3}, {Verb::tick, 5},   {Verb::switch_task, 8}, {Verb::fork, 7},
     {Verb::exit, 7},     {Verb::exec, 3},   {Verb::map, 1},         {Verb::offline, 2},
     {Verb::online, 1},   {Verb::thread, 2}, {Verb::prctl, 2},       {Verb::move, 2},
     {Verb::rename, 1},   {Verb::fcntl, 1}});

class Staging {
 public:
  Staging(TestCase test, std::size_t position, const Catalog& catalog, Random& random)
      : test_(std::move(test)), position_(position), catalog_(catalog), random_(random) {}

  TestCase stage() && {
    if (test_.cpus() == 1) {
      test_.traits.add(Trait::cpus);
      test_.core_types.push_back(test_.core_types.front());
    }
    subject_ = is_about_event(host().verb) ? host().event : random_.among(test_.events).name;
    if (random_.chance(40)) {
      leave_out_bystanders();
    }
    TestStep rival = random_.chance(20) ? host() : draw_step();
    rival.during.clear();
    const bool needs_child = rival.verb >= Verb::fork && rival.verb <= Verb::map;
    // These need the event's own CPU, so the call has to come from elsewhere.
    const bool needs_home = rival.verb <= Verb::fill_pebs || rival.verb == Verb::tick;
    if (is_about_event(host().verb) && is_system_call(host().verb) &&
        random_.chance(needs_home ? 90 : 20)) {
      host().cpu = other_cpu();
    }
    const bool is_hotplug = host().verb == Verb::offline || host().verb == Verb::online;
    const unsigned cpu =
        is_hotplug && !needs_home && random_.chance(70) ? watch_hotplug() : other_cpu();
    if (random_.chance(needs_child ? 85 : rival.verb == Verb::switch_task ? 50 : 10)) {
      share_with_child(cpu, rival.verb != Verb::switch_task || random_.chance(50));
    }
    const bool has_twin = rival.verb == Verb::open || rival.verb == Verb::redirect;
    if (is_about_event(rival.verb) && (has_twin || random_.chance(50))) {
      rival.event = add_twin(rival);
      if (!has_twin && random_.chance(host().verb == Verb::redirect ? 70 : 10)) {
        share_ring(rival.event);
      }
    }
    rival.cpu = cpu;
    rival.amount = rival.verb == Verb::offline ? cpu : rival.amount;
    if (rival.verb == Verb::online) {
      take_a_cpu_away(rival);
    }
    // An outer lock may keep the rival out of the whole step, but not the step out of the rival.
    if (rival.verb > Verb::fill_pebs && random_.chance(25)) {
      host().cpu = Situation(test_, catalog_, position_).cpu_of(host());
      host().during.clear();
      std::swap(host(), rival);
    }
    host().during.push_back({Schedule::kNowhere, {std::move(rival)}});
    make_valid(test_, catalog_);
    return std::move(test_);
  }

 private:
  TestStep& host() { return test_.steps[position_]; }
  TestEvent& event(Letter name) { return *std::ranges::find(test_.events, name, &TestEvent::name); }

  // Some locks are taken only for the first event of a kind, or the last.
  void leave_out_bystanders() {
    const Letter leader = event(subject_).leader.value_or(subject_);
    std::erase_if(test_.events, [&](const TestEvent& each) {
      return each.leader.value_or(each.name) != leader &&
             !(host().verb == Verb::redirect && each.name == static_cast<Letter>(host().amount));
    });
    const auto is_of_another = [this](const TestStep& step) {
      return (is_about_event(step.verb) && test_.find(step.event) == nullptr) ||
             !step.steps.empty();
    };
    position_ -= std::ranges::count_if(std::span(test_.steps).first(position_), is_of_another);
    std::erase_if(test_.steps, is_of_another);
    for_each_step(test_.steps, [](TestStep& step) {
      step.rates.clear();
      step.during.clear();
    });
  }

  // The event's own, unless the host has that.
  unsigned other_cpu() {
    const Situation situation(test_, catalog_, position_);
    const unsigned stopped = situation.cpu_of(host());
    const unsigned home = situation.cpu_of({Verb::read, subject_});
    return home != stopped ? home : (stopped + 1) % test_.cpus();
  }

  // Puts the subject on the CPU that comes or goes, and returns a CPU that has no part in that.
  unsigned watch_hotplug() {
    TestEvent& leader = event(event(subject_).leader.value_or(subject_));
    leader.binding = TestEvent::Binding::cpu;
    leader.cpu = host().amount;
    return spare_cpu();
  }

  // A new one if there is room for it, or else the last.
  unsigned spare_cpu() {
    if (test_.cpus() < kMostCpus) {
      test_.core_types.push_back(test_.core_types.front());
    }
    return test_.cpus() - 1;
  }

  TestStep draw_step() {
    std::array<std::uint64_t, kOdds.size()> weights{};
    std::ranges::transform(kOdds, weights.begin(), &Odds::weight);
    const Verb verb = kOdds[random_.weighted(weights)].verb;
    TestStep step{verb, is_about_event(verb) ? subject_ : Letter{0}};
    if (verb == Verb::period || verb == Verb::count || verb == Verb::tick) {
      step.amount = verb == Verb::period ? event(subject_).rate : 1;
    } else if (verb == Verb::redirect) {
      step.amount = static_cast<unsigned char>(subject_);
    } else if (verb == Verb::fork || verb == Verb::thread) {
      step.amount = kFirstChild + 1;
    } else if (verb == Verb::prctl) {
      step.key = random_.one_of({"enable", "disable"});
    } else if (verb == Verb::move) {
      step.amount = random_.below(test_.tasks);
      step.cgroup = random_.one_of({0U, 1U, 2U});
      test_.traits.add(Trait::cgroups);
    } else if (is_about_task(verb)) {
      step.amount = verb == Verb::switch_task && random_.chance(50) ? random_.below(test_.tasks)
                                                                    : kFirstChild;
    }
    return step;
  }

  void share_with_child(unsigned cpu, bool runs_there) {
    TestEvent& leader = event(event(subject_).leader.value_or(subject_));
    leader.binding =
        leader.binding == TestEvent::Binding::cpu ? TestEvent::Binding::task : leader.binding;
    leader.task = 0;
    leader.attributes["inherit"] = 1;
    test_.traits.add(Trait::processes);
    std::vector<TestStep> steps = {{.verb = Verb::fork, .cpu = 0, .amount = kFirstChild}};
    if (runs_there) {
      steps.push_back({.verb = Verb::switch_task, .cpu = cpu, .amount = kFirstChild});
    }
    // The child inherits only what is open by then.
    const auto opened = std::find_if(
        test_.steps.rend() - position_, test_.steps.rend(),
        [&](const TestStep& step) { return step.verb == Verb::open && step.event == subject_; });
    test_.steps.insert(opened.base(), steps.begin(), steps.end());
    position_ += steps.size();
  }

  void take_a_cpu_away(TestStep& online) {
    online.amount = spare_cpu();
    test_.steps.insert(test_.steps.begin(), {.verb = Verb::offline, .amount = online.amount});
    ++position_;
  }

  void share_ring(Letter twin) {
    event(twin).rate = 0;
    const std::uint64_t owner = host().verb == Verb::redirect ? host().amount : subject_;
    test_.steps.insert(test_.steps.begin() + position_++, {Verb::redirect, twin, {}, owner});
  }

  // It shares the event's context, and its group if it has one.
  Letter add_twin(const TestStep& rival) {
    TestEvent twin = event(subject_);
    twin.leader = !twin.leader && random_.chance(30) ? subject_ : twin.leader;
    twin.source = random_.chance(20) ? &random_.among(catalog_.software) : twin.source;
    twin.name = test_.unused_letter();
    twin.rate = rival.verb == Verb::redirect ? 0 : twin.rate;
    twin.start = rival.verb == Verb::open     ? Event::Start::closed
                 : rival.verb == Verb::enable ? Event::Start::disabled
                                              : Event::Start::enabled;
    return test_.events.emplace_back(std::move(twin)).name;
  }

  TestCase test_;
  std::size_t position_;
  const Catalog& catalog_;
  Random& random_;
  Letter subject_ = 0;
};

}  // namespace

bool add_rival(TestCase& test, std::size_t position, const Catalog& catalog, Random& random) {
  constexpr int kMostTries = 4;
  constexpr std::size_t kMostEvents = 16;
  // Neither `repeat` nor `parallel` can have an injection.
  if (!test.steps[position].steps.empty()) {
    return false;
  }
  for (int tries = 0;
       tries < kMostTries && !test.events.empty() && test.events.size() < kMostEvents; ++tries) {
    TestCase staged = Staging(test, position, catalog, random).stage();
    if (std::ranges::count(staged.points(), Schedule::kNowhere) != 0) {
      test = std::move(staged);
      return true;
    }
  }
  return false;
}

void spell_out_opens_and_closes(TestCase& test, const Catalog& catalog) {
  std::size_t opens = 0;
  for (TestEvent& event : test.events) {
    if (std::exchange(event.start, Event::Start::closed) != Event::Start::closed) {
      test.steps.insert(test.steps.begin() + opens++, {Verb::open, event.name});
    }
    test.steps.push_back({Verb::close, event.name});
  }
  make_valid(test, catalog);
}

}  // namespace pmusim::hunt
