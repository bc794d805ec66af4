#include "harness/search/hunt/generator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "harness/search/hunt/make_valid.h"

namespace pmusim::hunt {
namespace {

// A crowd needs more counters than any processor has.
std::size_t most_events(const TestCase& test) {
  return test.has(Trait::crowd) ? 16 : 5;
}

}  // namespace

void Generator::draw_cpus(TestCase& test) {
  const unsigned cpus = test.has(Trait::cpus) ? random_.one_of({2U, 2U, 3U, 3U, kMostCpus}) : 1;
  test.core_types.assign(std::min(cpus, catalog_.profile.max_cpus), 0);
  for (unsigned& type : test.core_types) {
    const bool may_differ = test.has(Trait::auto_reload) || random_.chance(30);
    type = may_differ ? random_.below(catalog_.cores.size()) : 0;
  }
  test.packages = test.dies = 1;
  if (test.has(Trait::packages)) {
    const bool has_dies = catalog_.profile.vendor == model::Vendor::intel && random_.chance(30);
    (has_dies ? test.dies : test.packages) = test.cpus() % 2 == 0 ? 2 : test.cpus();
  }
}

void Generator::draw_tasks(TestCase& test) {
  test.tasks = test.has(Trait::tasks) ? random_.one_of({2, 2, 2, 3}) : 1;
}

void Generator::draw_sample_rate(TestCase& test) {
  test.max_sample_rate = test.has(Trait::throttling) ? random_.one_of({1000, 2000, 5000}) : 0;
}

void Generator::draw_hardware(TestCase& test) {
  // Under the 50 microseconds for which AMD's driver waits for an NMI.
  constexpr unsigned kDelayBits = 17;
  test.hardware.clear();
  for (const model::Choice* delay : catalog_.delays) {
    if (test.has(Trait::delays) && (delay == catalog_.delays.front() || random_.chance(40))) {
      test.hardware[delay->name] = std::to_string(random_.magnitude(kDelayBits));
    }
  }
  for (auto left = test.has(Trait::choices) ? random_.between(1, 3) : 0; left > 0; --left) {
    const model::Choice& choice = *random_.among(catalog_.choices);
    const std::uint64_t other = choice.get({}) + random_.between(1, choice.words.size() - 1);
    test.hardware[choice.name] = choice.words[other % choice.words.size()];
  }
  if (test.has(Trait::free_running) && random_.chance(50)) {
    test.hardware["energy-start"] =
        std::to_string((std::uint64_t{1} << 32) - random_.magnitude(14));
  }
}

TestCase Generator::invent() {
  TestCase test{.traits = Traits::draw(random_, random_.chance(bias_.percent_plain))};
  for (std::size_t index = 0; index < kTraitCount; ++index) {
    if (bias_.traits[index] != 0 && random_.chance(bias_.traits[index])) {
      test.traits.add(static_cast<Trait>(index));
    }
  }
  draw_cpus(test);
  draw_tasks(test);
  draw_sample_rate(test);
  draw_hardware(test);
  const std::size_t events =
      test.has(Trait::crowd) ? random_.between(5, 16) : random_.one_of({1, 2, 2, 2, 3, 3, 4});
  for (std::size_t tries = 0; tries < events || test.events.empty(); ++tries) {
    add_event(test);
    make_valid(test, catalog_);
  }
  // Tasks are in their cgroups before anything else happens, as they mostly are.
  for (unsigned task = 0; task < test.tasks && test.has(Trait::cgroups); ++task) {
    if (random_.chance(60)) {
      TestStep& move = test.steps.emplace_back(TestStep{.verb = Verb::move, .amount = task});
      move.cgroup = random_.one_of({1U, 1U, 2U});
    }
  }
  if (test.has(Trait::guests) && random_.chance(60)) {
    test.steps.push_back(
        {.verb = Verb::vm, .key = test.has(Trait::mediated) ? "mediated" : "enter"});
  }
  for (auto left = random_.between(2, 10); left > 0; --left) {
    insert_step(test, test.steps.size());
  }
  make_valid(test, catalog_);
  return test;
}

void Generator::grant(TestCase& test, Trait trait) {
  test.traits.add(trait);
  if (trait == Trait::packages || (test.cpus() == 1 && test.has(Trait::cpus))) {
    draw_cpus(test);
  }
  if (trait == Trait::tasks || (test.tasks == 1 && test.has(Trait::tasks))) {
    draw_tasks(test);
  } else if (trait == Trait::throttling) {
    draw_sample_rate(test);
  } else if (trait == Trait::delays || trait == Trait::choices) {
    draw_hardware(test);
  }
  make_valid(test, catalog_);
}

void Generator::add_trait(TestCase& test) {
  constexpr std::uint64_t kUsualWeight = 8;
  std::array<std::uint64_t, kTraitCount> weights{};
  std::ranges::transform(bias_.traits, weights.begin(),
                         [](unsigned percent) { return kUsualWeight + percent; });
  const auto trait = static_cast<Trait>(random_.weighted(weights));
  grant(test, trait);
  (this->*(trait < Trait::cpus ? &Generator::change_event : &Generator::add_step))(test);
}

void Generator::follow_bias(TestCase& test) {
  if (!test.events.empty()) {
    events_for(test).follow_bias(random_.among(test.events));
  }
}

void Generator::add_event(TestCase& test) {
  if (test.events.size() < most_events(test)) {
    test.events.push_back(events_for(test).invent());
  }
}

void Generator::remove_event(TestCase& test) {
  if (test.events.size() > 1) {
    test.events.erase(test.events.begin() + random_.below(test.events.size()));
  }
}

void Generator::change_event(TestCase& test) {
  if (!test.events.empty()) {
    events_for(test).redraw_an_aspect(random_.among(test.events));
  }
}

void Generator::insert_step(TestCase& test, std::size_t position) {
  if (auto step = steps_for(test).invent({test, catalog_, position})) {
    test.steps.insert(test.steps.begin() + position, std::move(*step));
  }
}

void Generator::add_step(TestCase& test) {
  insert_step(test, random_.below(test.steps.size() + 1));
}

// Damage often shows only in what follows it.
void Generator::append_steps(TestCase& test) {
  for (auto left = random_.between(1, 3); left > 0; --left) {
    insert_step(test, test.steps.size());
  }
}

void Generator::remove_step(TestCase& test) {
  if (test.steps.size() > 1) {
    test.steps.erase(test.steps.begin() + random_.below(test.steps.size()));
  }
}

void Generator::change_step(TestCase& test) {
  if (test.steps.empty()) {
    return;
  }
  const std::size_t position = random_.below(test.steps.size());
  TestStep& old = test.steps[position];
  if (auto step = steps_for(test).invent({test, catalog_, position}, old.verb)) {
    old = std::move(*step);
  }
}

// Moves a step, or copies it.
void Generator::move_step(TestCase& test) {
  if (test.steps.empty()) {
    return;
  }
  const auto from = test.steps.begin() + random_.below(test.steps.size());
  const TestStep step = *from;
  if (random_.chance(50)) {
    test.steps.erase(from);
  }
  test.steps.insert(test.steps.begin() + random_.below(test.steps.size() + 1), step);
}

// Takes in the donor's events under new names, and weaves its steps in, each list in its order.
void Generator::splice(TestCase& test, TestCase donor) {
  test.traits.add(donor.traits);
  test.tasks = std::max(test.tasks, donor.tasks);
  test.core_types = donor.cpus() > test.cpus() ? donor.core_types : test.core_types;
  test.max_sample_rate = std::max(test.max_sample_rate, donor.max_sample_rate);
  std::map<Letter, Letter> renamed;
  for (TestEvent& event : donor.events) {
    const bool is_new = test.events.size() < most_events(test) && random_.chance(70);
    const Letter name = is_new ? test.unused_letter() : random_.among(test.events).name;
    renamed[std::exchange(event.name, name)] = name;
    event.leader = event.leader ? std::optional(renamed[*event.leader]) : std::nullopt;
    if (is_new) {
      test.events.push_back(event);
    }
  }
  for_each_step(donor.steps, [&](TestStep& step) {
    step.event = renamed[step.event];
    for (const auto& [event, rate] : std::exchange(step.rates, {})) {
      step.rates[renamed[event]] = rate;
    }
  });
  std::size_t position = 0;
  for (TestStep& step : donor.steps) {
    position = std::min(position + random_.below(3), test.steps.size());
    test.steps.insert(test.steps.begin() + position++, std::move(step));
  }
}

// A new event makes the driver assign its counters afresh, and takes over one that was freed.
void Generator::open_another(TestCase& test, std::size_t position) {
  const Letter name = test.unused_letter();
  add_event(test);
  if (test.events.back().name == name) {
    test.events.back().start = Event::Start::closed;
    test.steps.insert(test.steps.begin() + position, {Verb::open, name});
  }
}

TestCase Generator::lead_up_to(TestCase test, std::size_t position) {
  if (random_.chance(40)) {
    grant(test, random_.one_of({Trait::throttling, Trait::toggles, Trait::open_and_close,
                                Trait::ioctls, Trait::tasks, Trait::holds}));
  }
  for (auto left = random_.between(1, 3); left > 0; --left) {
    const std::size_t before = test.steps.size();
    insert_step(test, std::min(position, before));
    make_valid(test, catalog_);
    position += test.steps.size() > before ? 1 : 0;
  }
  return test;
}

TestCase Generator::follow_up(TestCase test, std::size_t position) {
  // Later steps could mend the harm before it shows.
  if (random_.chance(60)) {
    test.steps.resize(position + 1);
  }
  const std::size_t rest = test.steps.size() - position - 1;
  const auto here = [&] { return test.steps.size() - std::min(rest, test.steps.size()); };
  const auto insert = [&](const std::vector<TestStep>& steps) {
    test.steps.insert(test.steps.begin() + here(), steps.begin(), steps.end());
  };
  for (auto left = random_.between(0, 3); left > 0; --left) {
    const std::uint64_t draw = random_.below(100);
    if (draw < 30) {
      // It restarts what is throttled, and rotates what is multiplexed.
      insert({{.verb = Verb::tick, .amount = 1}});
    } else if (draw < 45) {
      open_another(test, here());
    } else if (draw < 60) {
      insert(steps_for(test).invent_work({test, catalog_, here()}));
    } else {
      insert_step(test, here());
    }
    make_valid(test, catalog_);
  }
  insert(steps_for(test).invent_work({test, catalog_, here()}));
  make_valid(test, catalog_);
  return test;
}

TestCase Generator::mutate(TestCase test, const TestCase& donor) {
  using Change = void (Generator::*)(TestCase&);
  constexpr auto kChanges = std::to_array<Change>(
      {&Generator::add_step, &Generator::append_steps, &Generator::remove_step,
       &Generator::change_step, &Generator::move_step, &Generator::add_event,
       &Generator::remove_event, &Generator::change_event, &Generator::add_trait,
       &Generator::draw_hardware, &Generator::draw_cpus, &Generator::draw_sample_rate,
       &Generator::follow_bias});
  constexpr auto kWeights =
      std::to_array<std::uint64_t>({20, 12, 14, 8, 8, 6, 4, 16, 14, 4, 1, 1, 6});
  static_assert(kChanges.size() == kWeights.size());
  if (random_.chance(10)) {
    splice(test, donor);
    make_valid(test, catalog_);
  }
  for (auto left = random_.magnitude(3); left > 0; --left) {
    (this->*kChanges[random_.weighted(kWeights)])(test);
    make_valid(test, catalog_);
  }
  return test.events.empty() ? invent() : test;
}

}  // namespace pmusim::hunt
