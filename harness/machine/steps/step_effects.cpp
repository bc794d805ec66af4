#include "harness/machine/steps/step_effects.h"

#include <algorithm>

namespace pmusim {
namespace {

Effect idle_if(bool is_idle, std::string_view why) {
  return is_idle ? Effect{false, why} : Effect{true};
}

}  // namespace

// Whether its work would be counted: by its own counter, or by that of another event with the same
// signal.
bool StepEffects::is_counted(EventIndex event) const {
  const EventState& own = machine_.events[event];
  if (!machine_.facts(event).has_counter() || own.metric || !own.asked) {
    return true;
  }
  for (std::size_t index = 0; index < machine_.events.size(); ++index) {
    const EventState& other = machine_.events[index];
    if (other.is_running && other.asked && other.asked->signal == own.asked->signal) {
      return true;
    }
  }
  return false;
}

Effect StepEffects::of_count(const step::Count& count) const {
  Effect effect;
  for (const step::Count::Entry& entry : count.entries) {
    if (entry.occurrences.amount == 0) {
      continue;
    }
    if (is_counted(entry.event)) {
      return {true};
    }
    effect.why_idle = "`count` names an event whose counter is stopped before and after the step";
  }
  return effect;
}

Effect StepEffects::of_fill(const step::FillPebs& fill, unsigned cpu) const {
  const EventState& own = machine_.events[machine_.relative_on(cpu, fill.event)];
  if (!own.is_running || own.counter->instance != cpu) {
    return {false, "`fill-pebs` was left out: its counter is stopped"};
  }
  return idle_if(machine_.platform.records_until_threshold(*own.counter) == fill.room,
                 "`fill-pebs` found the buffer that full already");
}

Effect StepEffects::of_pmi(const step::Pmi& pmi, unsigned cpu) const {
  if (!pmi.hold) {
    return idle_if(machine_.platform.pmis_in_flight(cpu) == 0,
                   "`pmi: deliver` found no PMI to deliver");
  }
  return machine_.platform.pmis_held(cpu) ? Effect{false, "`pmi: hold` found PMIs held already"}
                                          : Effect{machine_.platform.pmis_in_flight(cpu) > 0};
}

Effect StepEffects::of(const Step& step, WorkTarget target) const {
  if (step.is_any_of<step::Overflow, step::Assist>()) {
    const std::string_view note = workload_.note_if_left_out(target, step);
    return idle_if(!note.empty(), note);
  }
  if (const auto* count = std::get_if<step::Count>(&step.action)) {
    return of_count(*count);
  }
  if (const auto* fill = std::get_if<step::FillPebs>(&step.action)) {
    return of_fill(*fill, target.cpu);
  }
  if (const auto* pmi = std::get_if<step::Pmi>(&step.action)) {
    return of_pmi(*pmi, target.cpu);
  }
  if (const auto* to = std::get_if<step::Switch>(&step.action)) {
    return idle_if(machine_.placement.task_on(target.cpu) == to->task,
                   "`switch` names the task that is running");
  }
  if (const auto* hotplug = std::get_if<step::Hotplug>(&step.action)) {
    return idle_if(machine_.placement.is_online(hotplug->cpu) == hotplug->online,
                   hotplug->online ? "`online` names a CPU that is online"
                                   : "`offline` names a CPU that is offline");
  }
  if (step.is_any_of<step::Fail>()) {
    return {false, "`fail` met no such request before the step ended"};
  }
  return {!step.is_any_of<step::Expect, step::Repeat>()};
}

bool StepEffects::would_count(const std::vector<Step>& steps) const {
  return std::ranges::any_of(steps, [this](const Step& step) {
    const auto* count = std::get_if<step::Count>(&step.action);
    const auto* repeat = std::get_if<step::Repeat>(&step.action);
    return (count != nullptr && of_count(*count).has_acted) ||
           (repeat != nullptr && would_count(repeat->steps));
  });
}

}  // namespace pmusim
