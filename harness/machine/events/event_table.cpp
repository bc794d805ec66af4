#include "harness/machine/events/event_table.h"

#include <algorithm>
#include <utility>

#include "model/core/topdown_slots.h"

namespace pmusim {
namespace {

std::optional<unsigned> metric_of(const std::optional<model::Selector>& selector,
                                  const model::Profile& profile) {
  for (const model::CoreType& type : profile.core_types) {
    for (unsigned metric = 0; selector && metric < type.topdown_metrics; ++metric) {
      if (selector->signal == model::topdown_signal(metric)) {
        return metric;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void EventTable::add(EventIndex event, EncodedEvent encoded) {
  states_.resize(std::max<std::size_t>(size(), event + 1));
  encoded_.resize(size());
  states_[event] = {.asked = encoded.selector, .leader = event};
  const unsigned sharers = encoded.sharers;
  has_traces_ |= setup_.facts[event].is_trace();
  has_frequencies_ |= encoded.attributes.attr.freq != 0;
  has_branch_stacks_ |= has_traces_ || setup_.facts[event].branches.is_on();
  has_polled_counter_ |=
      encoded.free_counter && (is_energy(*encoded.free_counter) || encoded.box != nullptr);
  encoded_[event] = std::move(encoded);

  const Event& written = setup_.scenario.events[event];
  if (written.task) {
    list(event, *written.task);
    return;
  }
  const unsigned first = written.cpu.value_or(0) / sharers * sharers;
  for (unsigned cpu = first; cpu < first + sharers && cpu < of_cpu_.size(); ++cpu) {
    of_cpu_[cpu].push_back(event);
  }
}

void EventTable::list(EventIndex event, TaskIndex task) {
  states_[event].task = task;
  of_task_.resize(std::max<std::size_t>(of_task_.size(), task + 1));
  of_task_[task].insert(std::ranges::lower_bound(of_task_[task], event), event);
}

void EventTable::give(EventIndex event, TaskIndex task) {
  if (const TaskIndex former = *states_[event].task; former != task) {
    std::erase(of_task_[former], event);
    list(event, task);
    has_given_ = true;
  }
}

void EventTable::retire(EventIndex event) {
  states_[event].is_retired = true;
  if (const std::optional<TaskIndex> task = states_[event].task) {
    std::erase(of_task_[*task], event);
    return;
  }
  for (std::vector<EventIndex>& of_one : of_cpu_) {
    std::erase(of_one, event);
  }
}

void EventTable::restore(const std::vector<EventState>& saved) {
  for (std::size_t event = saved.size(); event < size(); ++event) {
    retire(event);
  }
  states_ = saved;
  if (has_given_) {
    std::ranges::for_each(of_task_, &std::vector<EventIndex>::clear);
    for (std::size_t event = 0; event < size(); ++event) {
      if (states_[event].task && !states_[event].is_retired) {
        list(event, *states_[event].task);
      }
    }
  }
}

void EventTable::create(EventIndex event, EventIndex leader, Address handle) {
  const Event& written = setup_.scenario.events[event];
  if (written.task) {
    give(event, *written.task);
  }
  EventState& own = states_[event];
  own = {.file = own.file,
         .asked = own.asked,
         .task = own.task,
         .exists = true,
         .awaits_exec = written.attributes.attr.enable_on_exec != 0,
         .leader = leader,
         .handle = handle,
         .metric = setup_.facts[event].has_counter() ? metric_of(own.asked, setup_.profile)
                                                     : std::nullopt};
  states_[leader].group.push_back(event);
  if (written.parent) {
    states_[*written.parent].children.push_back(event);
  } else {
    states_[leader].has_unlike_children |= !states_[leader].children.empty();
  }
}

std::vector<EventIndex> EventTable::free(EventIndex event) {
  states_[event].exists = false;
  if (const EventIndex root = root_of(event); root != event) {
    std::erase(states_[root].children, event);
    states_[root].count_of_children += states_[event].count.value_or(0);
  }
  return leave_group(event);
}

std::vector<EventIndex> EventTable::with_children(std::vector<EventIndex> events) const {
  for (std::size_t i = 0, given = events.size(); i < given; ++i) {
    const std::vector<EventIndex>& children = states_[events[i]].children;
    events.insert(events.end(), children.begin(), children.end());
  }
  return events;
}

std::optional<EventIndex> EventTable::relative_in(TaskIndex task, EventIndex event) const {
  for (const EventIndex own : of_task(task)) {
    if (states_[own].exists && !states_[own].is_detached && root_of(own) == root_of(event)) {
      return own;
    }
  }
  return std::nullopt;
}

std::uint64_t EventTable::count_with_children(EventIndex event) const {
  std::uint64_t sum = states_[event].count.value_or(0) + states_[event].count_of_children;
  for (const EventIndex child : states_[event].children) {
    sum += states_[child].count.value_or(0);
  }
  return sum;
}

std::vector<EventIndex> EventTable::leave_group(EventIndex event) {
  EventState& own = states_[event];
  std::erase(states_[std::exchange(own.leader, event)].group, event);
  for (const EventIndex member : own.group) {
    states_[member].leader = member;
    states_[member].group = {member};
  }
  return std::exchange(own.group, {});
}

std::optional<EventIndex> EventTable::find(Address handle) const {
  const auto found = std::ranges::find(states_, handle, &EventState::handle);
  return handle != 0 && found != states_.end() ? std::optional<EventIndex>(found - states_.begin())
                                               : std::nullopt;
}

}  // namespace pmusim
