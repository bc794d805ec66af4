#include "harness/machine/calls/inheritance.h"

#include <algorithm>
#include <utility>

#include "harness/machine/events/counter_owners.h"
#include "harness/machine/stop.h"

namespace pmusim::calls {
namespace {

std::vector<EventIndex> live_events_of(const Machine& machine, TaskIndex task) {
  std::vector<EventIndex> events;
  std::ranges::copy_if(machine.events.of_task(task), std::back_inserter(events),
                       [&](EventIndex event) {
                         return machine.events[event].exists && !machine.events[event].is_detached;
                       });
  return events;
}

EventIndex index_of_copy(Machine& machine, EventIndex root, TaskIndex task,
                         std::optional<EventIndex> leader) {
  if (machine.programs != nullptr) {
    return machine.programs->add_copy(machine, root, task, leader);
  }
  const auto listed = machine.setup.copies.find({root, task});
  if (listed == machine.setup.copies.end() || machine.events[listed->second].exists) {
    throw Reported{PMUSIM_CRASH, "a task inherits an event twice, or one that is no task's"};
  }
  return listed->second;
}

void end_event(Machine& machine, EventIndex event) {
  if (machine.event(event).parent) {
    free_copy(machine, event);
  } else {
    machine.events[event].is_detached = true;
    machine.listener->event_detached(event);
  }
}

}  // namespace

void note_inherited(Machine& machine, unsigned cpu, Address copy, Address opened) {
  const pmusim_event_status status = machine.driver.status_of(copy);
  const std::optional<EventIndex> root = machine.events.find(opened);
  const std::optional<TaskIndex> task = machine.placement.task_with(status.pid);
  if (!root || !task || !machine.events[*root].exists) {
    throw Reported{PMUSIM_CRASH, "a task inherits an event that is not open"};
  }
  const std::optional<EventIndex> from =
      machine.events.relative_in(machine.placement.task_on(cpu), *root);
  const std::optional<EventIndex> leader =
      machine.events.relative_in(*task, machine.events[from.value_or(*root)].leader);
  const EventIndex event = index_of_copy(machine, *root, *task, leader);
  disown_counters(machine, event);
  machine.events[event].asked = machine.events[*root].asked;
  machine.events.create(event, leader.value_or(event), copy);
  EventState& own = machine.events[event];
  own.is_enabled = machine.events[from.value_or(*root)].is_enabled;
  own.awaits_exec = machine.events[*root].awaits_exec;
  own.id = status.id;
  own.count = 0;
  machine.watches.add_like_root(event);
  machine.listener->event_created(event);
  machine.emit(cpu, record::Opened{event});
  machine.listener->event_inherited(event, from);
}

// Which of two equal events counts for which task is the driver's to choose.
void note_swapped(Machine& machine, unsigned cpu) {
  const TaskIndex previous = machine.placement.previous_task_on(cpu);
  const TaskIndex next = machine.placement.task_on(cpu);
  const auto given_away = [&](TaskIndex from, TaskIndex to) {
    std::vector<EventIndex> events = live_events_of(machine, from);
    std::erase_if(events, [&](EventIndex event) {
      return machine.placement.task_with(machine.status_of(event).pid) != to;
    });
    return events;
  };
  std::vector<EventIndex> arriving = given_away(next, previous);
  const auto give_alone = [&](EventIndex event, TaskIndex task) {
    machine.events.give(event, task);
    // A close takes its copies away one by one.
    if (machine.events[machine.events.root_of(event)].is_open()) {
      machine.emit(cpu, record::Misinherited{event, "has gone to a task that did not have it"});
    }
  };
  for (const EventIndex event : given_away(previous, next)) {
    const auto twin =
        std::ranges::find(arriving, machine.events.root_of(event),
                          [&](EventIndex each) { return machine.events.root_of(each); });
    if (twin == arriving.end()) {
      give_alone(event, next);
      continue;
    }
    machine.events.give(event, next);
    machine.events.give(*twin, previous);
    machine.listener->events_swapped(cpu, event, *twin);
    arriving.erase(twin);
  }
  for (const EventIndex event : arriving) {
    give_alone(event, previous);
  }
}

void follow_exec(Machine& machine, TaskIndex task) {
  for (const EventIndex event : live_events_of(machine, task)) {
    EventState& own = machine.events[event];
    own.is_enabled |= std::exchange(own.awaits_exec, false);
  }
  for (const EventIndex event : live_events_of(machine, task)) {
    EventState& own = machine.events[event];
    if (machine.attr(event).remove_on_exec == 0) {
      continue;
    }
    own.file.owner.reset();
    if (machine.events.group_of(event).size() > 1) {
      for (const EventIndex member : machine.events.group_of(event)) {
        machine.events[machine.events.root_of(member)].has_unlike_children = true;
      }
    }
    if (!machine.event(event).parent) {
      machine.listener->event_left_group(event, machine.events.leave_group(event));
      machine.events[event].group = {event};
    }
    end_event(machine, event);
  }
}

void follow_exit(Machine& machine, TaskIndex task) {
  const std::vector<EventIndex> events = live_events_of(machine, task);
  // Members first, so that none is ever left without its leader.
  for (const bool is_leader : {false, true}) {
    for (const EventIndex event : events) {
      if (machine.events[event].exists && (machine.events[event].leader == event) == is_leader) {
        end_event(machine, event);
      }
    }
  }
}

void free_copy(Machine& machine, EventIndex copy) {
  machine.listener->event_freed(copy, machine.events.free(copy));
  machine.watches.forget(copy);
  machine.events[copy].handle = 0;
  if (machine.programs != nullptr) {
    machine.programs->remove_copy(machine, copy);
  }
}

}  // namespace pmusim::calls
