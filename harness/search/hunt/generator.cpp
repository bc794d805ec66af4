#include "harness/search/hunt/generator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "harness/search/hunt/event_inventor.h"
#include "harness/search/hunt/mend.h"
#include "harness/search/hunt/step_inventor.h"

namespace pmusim::hunt {
namespace {

// A crowd needs more counters than any processor has.
std::size_t most_events(const Sketch& sketch) {
  return sketch.has(Trait::crowd) ? 16 : 5;
}

}  // namespace

void Generator::draw_cpus(Sketch& sketch) {
  const unsigned cpus = sketch.has(Trait::cpus) ? random_.one_of({2U, 2U, 3U, 3U, kMostCpus}) : 1;
  sketch.core_types.assign(std::min(cpus, palette_.profile.max_cpus), 0);
  for (unsigned& type : sketch.core_types) {
    const bool may_differ = sketch.has(Trait::auto_reload) || random_.chance(30);
    type = may_differ ? random_.below(palette_.cores.size()) : 0;
  }
}

void Generator::draw_tasks(Sketch& sketch) {
  sketch.tasks = sketch.has(Trait::tasks) ? random_.one_of({2, 2, 2, 3}) : 1;
}

void Generator::draw_sample_rate(Sketch& sketch) {
  sketch.max_sample_rate = sketch.has(Trait::throttling) ? random_.one_of({1000, 2000, 5000}) : 0;
}

void Generator::draw_hardware(Sketch& sketch) {
  // Under the 50 microseconds for which AMD's driver waits for an NMI.
  constexpr unsigned kDelayBits = 17;
  sketch.hardware.clear();
  for (const model::Choice* delay : palette_.delays) {
    if (sketch.has(Trait::delays) && (delay == palette_.delays.front() || random_.chance(40))) {
      sketch.hardware[delay->name] = std::to_string(random_.magnitude(kDelayBits));
    }
  }
  for (auto left = sketch.has(Trait::choices) ? random_.between(1, 3) : 0; left > 0; --left) {
    const model::Choice& choice = *random_.among(palette_.choices);
    const std::uint64_t other = choice.get({}) + random_.between(1, choice.words.size() - 1);
    sketch.hardware[choice.name] = choice.words[other % choice.words.size()];
  }
}

Sketch Generator::invent() {
  Sketch sketch{.traits = Traits::draw(random_)};
  draw_cpus(sketch);
  draw_tasks(sketch);
  draw_sample_rate(sketch);
  draw_hardware(sketch);
  const std::size_t events =
      sketch.has(Trait::crowd) ? random_.between(5, 16) : random_.one_of({1, 2, 2, 2, 3, 3, 4});
  for (std::size_t tries = 0; tries < events || sketch.events.empty(); ++tries) {
    add_event(sketch);
    mend(sketch, palette_);
  }
  for (auto left = random_.between(2, 10); left > 0; --left) {
    insert_step(sketch, sketch.steps.size());
  }
  mend(sketch, palette_);
  return sketch;
}

void Generator::add_trait(Sketch& sketch) {
  const auto trait = static_cast<Trait>(random_.below(kTraitCount));
  sketch.traits.add(trait);
  if (sketch.cpus() == 1 && sketch.has(Trait::cpus)) {
    draw_cpus(sketch);
  }
  if (trait == Trait::tasks) {
    draw_tasks(sketch);
  } else if (trait == Trait::throttling) {
    draw_sample_rate(sketch);
  } else if (trait == Trait::delays || trait == Trait::choices) {
    draw_hardware(sketch);
  }
  mend(sketch, palette_);
  (this->*(trait < Trait::cpus ? &Generator::change_event : &Generator::add_step))(sketch);
}

void Generator::add_event(Sketch& sketch) {
  if (sketch.events.size() < most_events(sketch)) {
    sketch.events.push_back(EventInventor(sketch, palette_, random_).invent());
  }
}

void Generator::remove_event(Sketch& sketch) {
  if (sketch.events.size() > 1) {
    sketch.events.erase(sketch.events.begin() + random_.below(sketch.events.size()));
  }
}

void Generator::change_event(Sketch& sketch) {
  if (!sketch.events.empty()) {
    EventInventor(sketch, palette_, random_).redraw_an_aspect(random_.among(sketch.events));
  }
}

void Generator::insert_step(Sketch& sketch, std::size_t position) {
  if (auto step = StepInventor(sketch, palette_, random_).invent({sketch, palette_, position})) {
    sketch.steps.insert(sketch.steps.begin() + position, std::move(*step));
  }
}

void Generator::add_step(Sketch& sketch) {
  insert_step(sketch, random_.below(sketch.steps.size() + 1));
}

// Damage often shows only in what follows it.
void Generator::append_steps(Sketch& sketch) {
  for (auto left = random_.between(1, 3); left > 0; --left) {
    insert_step(sketch, sketch.steps.size());
  }
}

void Generator::remove_step(Sketch& sketch) {
  if (sketch.steps.size() > 1) {
    sketch.steps.erase(sketch.steps.begin() + random_.below(sketch.steps.size()));
  }
}

void Generator::change_step(Sketch& sketch) {
  if (sketch.steps.empty()) {
    return;
  }
  const std::size_t position = random_.below(sketch.steps.size());
  SketchStep& old = sketch.steps[position];
  if (auto step =
          StepInventor(sketch, palette_, random_).invent({sketch, palette_, position}, old.verb)) {
    old = std::move(*step);
  }
}

// Or copies it.
void Generator::move_step(Sketch& sketch) {
  if (sketch.steps.empty()) {
    return;
  }
  const auto from = sketch.steps.begin() + random_.below(sketch.steps.size());
  const SketchStep step = *from;
  if (random_.chance(50)) {
    sketch.steps.erase(from);
  }
  sketch.steps.insert(sketch.steps.begin() + random_.below(sketch.steps.size() + 1), step);
}

// Takes in the donor's events under new names, and weaves its steps in, each list in its order.
void Generator::splice(Sketch& sketch, Sketch donor) {
  sketch.traits.add(donor.traits);
  sketch.tasks = std::max(sketch.tasks, donor.tasks);
  sketch.core_types = donor.cpus() > sketch.cpus() ? donor.core_types : sketch.core_types;
  sketch.max_sample_rate = std::max(sketch.max_sample_rate, donor.max_sample_rate);
  std::map<Letter, Letter> renamed;
  for (SketchEvent& event : donor.events) {
    const bool is_new = sketch.events.size() < most_events(sketch) && random_.chance(70);
    const Letter name = is_new ? sketch.unused_letter() : random_.among(sketch.events).name;
    renamed[std::exchange(event.name, name)] = name;
    event.leader = event.leader ? std::optional(renamed[*event.leader]) : std::nullopt;
    if (is_new) {
      sketch.events.push_back(event);
    }
  }
  for_each_step(donor.steps, [&](SketchStep& step) {
    step.event = renamed[step.event];
    for (const auto& [event, rate] : std::exchange(step.rates, {})) {
      step.rates[renamed[event]] = rate;
    }
  });
  std::size_t position = 0;
  for (SketchStep& step : donor.steps) {
    position = std::min(position + random_.below(3), sketch.steps.size());
    sketch.steps.insert(sketch.steps.begin() + position++, std::move(step));
  }
}

Sketch Generator::mutate(Sketch sketch, const Sketch& donor) {
  using Change = void (Generator::*)(Sketch&);
  constexpr auto kChanges = std::to_array<Change>(
      {&Generator::add_step, &Generator::append_steps, &Generator::remove_step,
       &Generator::change_step, &Generator::move_step, &Generator::add_event,
       &Generator::remove_event, &Generator::change_event, &Generator::add_trait,
       &Generator::draw_hardware, &Generator::draw_cpus, &Generator::draw_sample_rate});
  constexpr auto kWeights = std::to_array<std::uint64_t>({20, 12, 14, 8, 8, 6, 4, 16, 14, 4, 1, 1});
  static_assert(kChanges.size() == kWeights.size());
  if (random_.chance(10)) {
    splice(sketch, donor);
    mend(sketch, palette_);
  }
  for (auto left = random_.magnitude(3); left > 0; --left) {
    (this->*kChanges[random_.weighted(kWeights)])(sketch);
    mend(sketch, palette_);
  }
  return sketch.events.empty() ? invent() : sketch;
}

}  // namespace pmusim::hunt
