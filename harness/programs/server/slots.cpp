#include "harness/programs/server/slots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "harness/machine/events/facts.h"
#include "harness/programs/protocol/message.h"

namespace pmusim::capi {

Slots::Slots(Session& session) : session_(session) {}

EventIndex Slots::free_slot() const {
  for (const bool must_be_fresh : {true, false}) {
    for (EventIndex slot = 0; slot < kEventSlots; ++slot) {
      if (!is_taken_[slot] && !(must_be_fresh && session_.findings().has_silenced(slot))) {
        return slot;
      }
    }
  }
  throw Failure(EMFILE, fmt::format("a machine has at most {} events at a time", kEventSlots));
}

// One member can change what is true of its whole group.
void Slots::derive_facts(const Controls& controls, EventIndex slot) {
  Setup& setup = session_.setup();
  std::vector<EventIndex> group;
  if (const std::optional<EventIndex> leader = setup.scenario.events[slot].leader) {
    std::ranges::copy(controls.books.demand.group_of(*leader), std::back_inserter(group));
  }
  group.push_back(slot);
  std::vector<Event> events;
  for (const EventIndex member : group) {
    events.push_back(setup.scenario.events[member]);
    events.back().leader = events.size() > 1 ? std::optional<EventIndex>(0) : std::nullopt;
  }
  const std::vector<record::EventFacts> facts = facts_of(events, setup.profile);
  setup.facts[slot] = facts.back();
  for (const EventIndex member : group) {
    setup.facts[member].in_snapshot_group |= facts.front().in_snapshot_group;
  }
}

EventIndex Slots::fill(const Controls& controls, Event event) {
  const EventIndex slot = free_slot();
  const Event& placed = session_.setup().scenario.events[slot] = std::move(event);
  derive_facts(controls, slot);
  controls.calls.encode_event(controls.settings, slot);
  is_taken_[slot] = true;
  by_name_[placed.name] = slot;
  return slot;
}

void Slots::release(const Controls& controls, EventIndex slot) {
  controls.books.demand.remove_event(slot);
  is_taken_[slot] = false;
  by_name_.erase(session_.setup().scenario.events[slot].name);
}

std::optional<EventIndex> Slots::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? std::optional(found->second) : std::nullopt;
}

EventIndex Slots::of_descriptor(std::int64_t fd) const {
  const std::optional<EventIndex> slot = find(name_of(fd));
  if (!slot) {
    throw Failure::no_event(fd);
  }
  return *slot;
}

References Slots::references() const {
  const Scenario& scenario = session_.setup().scenario;
  References references{.cpu_count = scenario.cpu_count};
  for (const std::string& task : scenario.tasks) {
    references.tasks.add(task);
  }
  for (std::size_t slot = 0, named = 0; named < by_name_.size(); ++slot) {
    references.events.add(is_taken_[slot] ? scenario.events[slot].name
                                          : fmt::format("(closed {})", slot));
    named += is_taken_[slot] ? 1 : 0;
  }
  return references;
}

}  // namespace pmusim::capi
