#include "harness/programs/server/program_events.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "harness/machine/calls/open_close.h"
#include "harness/machine/events/event_encoder.h"
#include "harness/machine/events/facts.h"
#include "harness/programs/protocol/message.h"

namespace pmusim::capi {

// Like a descriptor's number, an index is used again, so that a long run does not grow. But not one
// that has a violation: the checks report only an index's first of each kind.
EventIndex ProgramEvents::next_index() const {
  constexpr std::size_t kMostEvents = 1024;
  if (by_name_.size() == kMostEvents) {
    throw Failure(EMFILE, fmt::format("a machine has at most {} events at a time", kMostEvents));
  }
  const auto clean = std::ranges::find_if(
      removed_, [this](EventIndex index) { return !session_.findings().has_violations(index); });
  const std::size_t fresh = session_.machine().view().events.size();
  return clean != removed_.end()                          ? *clean
         : fresh < std::numeric_limits<EventIndex>::max() ? fresh
                                                          : *removed_.begin();
}

// One member can change what is true of its whole group.
void ProgramEvents::derive_facts(const StepContext& context, EventIndex index) {
  Setup& setup = session_.setup();
  std::vector<EventIndex> group;
  if (const std::optional<EventIndex> leader = setup.scenario.events[index].leader) {
    std::ranges::copy(context.machine.events.group_of(*leader), std::back_inserter(group));
  }
  group.push_back(index);
  std::vector<Event> events;
  for (const EventIndex member : group) {
    events.push_back(setup.scenario.events[member]);
    events.back().leader = events.size() > 1 ? std::optional<EventIndex>(0) : std::nullopt;
  }
  const std::vector<record::EventFacts> facts = facts_of(events, setup.profile);
  setup.facts[index] = facts.back();
  for (const EventIndex member : group) {
    setup.facts[member].in_snapshot_group |= facts.front().in_snapshot_group;
  }
}

EventIndex ProgramEvents::add(const StepContext& context, Event event) {
  const EventIndex index = next_index();
  Setup& setup = session_.setup();
  setup.scenario.events.resize(std::max<std::size_t>(setup.scenario.events.size(), index + 1));
  setup.facts.resize(setup.scenario.events.size());
  setup.scenario.events[index] = std::move(event);
  derive_facts(context, index);
  calls::add_event(context.machine, index,
                   EventEncoder(context.machine, context.settings).encode(index));
  removed_.erase(index);
  by_name_[setup.scenario.events[index].name] = index;
  return index;
}

void ProgramEvents::remove(const StepContext& context, EventIndex index) {
  context.machine.events.retire(index);
  removed_.insert(index);
  by_name_.erase(context.machine.event(index).name);
}

std::optional<EventIndex> ProgramEvents::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? std::optional(found->second) : std::nullopt;
}

EventIndex ProgramEvents::of_descriptor(std::int64_t fd) const {
  const std::optional<EventIndex> index = find(name_of(fd));
  if (!index) {
    throw Failure::no_event(fd);
  }
  return *index;
}

References ProgramEvents::references() const {
  const Scenario& scenario = session_.setup().scenario;
  References references{.cpu_count = scenario.cpu_count};
  for (const std::string& task : scenario.tasks) {
    references.tasks.add(task);
  }
  for (std::size_t index = 0; index < by_name_.size() + removed_.size(); ++index) {
    references.events.add(removed_.contains(index) ? fmt::format("(closed {})", index)
                                                   : scenario.events[index].name);
  }
  return references;
}

}  // namespace pmusim::capi
