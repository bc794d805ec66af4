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
  const model::Unit unit = encoded.unit;
  encoded_[event] = std::move(encoded);

  const Event& written = setup_.scenario.events[event];
  if (written.task) {
    of_task_.resize(std::max<std::size_t>(of_task_.size(), *written.task + 1));
    of_task_[*written.task].push_back(event);
    return;
  }
  const unsigned sharers = unit == model::Unit::core ? 1
                           : unit == model::Unit::l3 ? setup_.profile.threads_per_l3
                                                     : model::kMaxCpus;
  const unsigned first = written.cpu.value_or(0) / sharers * sharers;
  for (unsigned cpu = first; cpu < first + sharers && cpu < of_cpu_.size(); ++cpu) {
    of_cpu_[cpu].push_back(event);
  }
}

void EventTable::retire(EventIndex event) {
  for (auto* lists : {&of_cpu_, &of_task_}) {
    for (std::vector<EventIndex>& list : *lists) {
      std::erase(list, event);
    }
  }
}

void EventTable::restore(const std::vector<EventState>& saved) {
  for (std::size_t event = saved.size(); event < size(); ++event) {
    retire(event);
  }
  states_ = saved;
}

void EventTable::create(EventIndex event, EventIndex leader, Address handle) {
  EventState& own = states_[event];
  own = {.file = own.file,
         .asked = own.asked,
         .exists = true,
         .leader = leader,
         .handle = handle,
         .metric = setup_.facts[event].has_counter() ? metric_of(own.asked, setup_.profile)
                                                     : std::nullopt};
  states_[leader].group.push_back(event);
}

std::vector<EventIndex> EventTable::free(EventIndex event) {
  EventState& own = states_[event];
  own.exists = false;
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
