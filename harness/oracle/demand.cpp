#include "harness/oracle/demand.h"

#include <algorithm>

#include "harness/records/excess.h"

namespace pmusim {

void Demand::Stopwatch::set(bool is_on, model::Cycle now) {
  if (is_on != is_on_) {
    total_ = elapsed(now);
    since_ = now;
    laps_ += is_on ? 1 : 0;
    is_on_ = is_on;
  }
}

Demand::Demand(const Rig& rig)
    : state{Placement(rig.setup.scenario), std::vector<Wish>(rig.setup.facts.size())},
      rig_(rig),
      of_cpu_(rig.setup.scenario.cpu_count),
      of_task_(state.placement.task_count()),
      core_types_(rig.setup.facts.size()),
      units_(rig.setup.facts.size(), model::Unit::core) {}

void Demand::add_event(EventIndex event, model::Unit unit, std::optional<unsigned> core_type) {
  core_types_[event] = core_type;
  units_[event] = unit;
  const Event& written = rig_.event(event);
  state.wishes[event].leader = event;
  if (written.task) {
    of_task_[*written.task].push_back(event);
    return;
  }
  const unsigned home = written.cpu.value_or(0);
  const unsigned sharers = unit == model::Unit::core ? 1
                           : unit == model::Unit::l3 ? rig_.setup.profile.threads_per_l3
                                                     : model::kMaxCpus;
  const unsigned first = home / sharers * sharers;
  for (unsigned cpu = first; cpu < first + sharers && cpu < of_cpu_.size(); ++cpu) {
    of_cpu_[cpu].push_back(event);
  }
}

void Demand::remove_event(EventIndex event) {
  for (auto* lists : {&of_cpu_, &of_task_}) {
    for (std::vector<EventIndex>& list : *lists) {
      std::erase(list, event);
    }
  }
}

void Demand::open(EventIndex event, EventIndex leader) {
  Wish& wish = state.wishes[event];
  wish = {.is_open = true,
          .changes_under_way = wish.changes_under_way,
          .changes_begun = wish.changes_begun,
          .leader = leader};
  Wish& of_leader = state.wishes[leader];
  of_leader.group.push_back(event);
  // Allowance "keeps-core-type": no member's leaving takes this back.
  const std::optional<unsigned> type =
      core_types_[event] ? core_types_[event] : of_leader.core_type;
  for (const EventIndex member : of_leader.group) {
    state.wishes[member].core_type = type;
  }
  update_stopwatches(event);
}

void Demand::close(EventIndex event) {
  Wish& wish = state.wishes[event];
  wish.is_open = false;
  std::erase(state.wishes[wish.leader].group, event);
  // Members outlive their leader, each as a group of its own. If the leader was off, they start
  // whenever the driver next schedules.
  for (const EventIndex member : wish.group) {
    Wish& orphan = state.wishes[member];
    orphan.leader = member;
    orphan.group = {member};
    orphan.is_unknown |=
        orphan.is_enabled && (!wish.is_enabled || wish.is_unknown || !orphan.is_placed);
  }
  wish.group.clear();
  wish.leader = event;
}

void Demand::detach_stranded(std::span<const EventIndex> events) {
  for (const EventIndex event : events) {
    bool is_served = false;
    for (unsigned cpu = 0; cpu < of_cpu_.size(); ++cpu) {
      is_served |= state.placement.is_online(cpu) && std::ranges::count(of_cpu_[cpu], event) != 0;
    }
    if (Wish& wish = state.wishes[event]; !is_served && wish.is_open) {
      // It leaves its group too.
      wish.is_detached = true;
      wish.switches_when_detached = wish.switches;
      wish.leader = event;
      wish.group = {event};
    }
  }
}

void Demand::begin_change(std::span<const EventIndex> events) {
  before_change();
  note_pinned_change(events, 1);
  for (const EventIndex event : events) {
    ++state.wishes[event].changes_under_way;
    ++state.wishes[event].changes_begun;
    update_stopwatches(event);
  }
}

void Demand::end_change(std::span<const EventIndex> events) {
  before_change();
  note_pinned_change(events, -1);
  for (const EventIndex event : events) {
    --state.wishes[event].changes_under_way;
    update_stopwatches(event);
  }
  // Another CPU may have opened a member meanwhile.
  for (const EventIndex event : events) {
    for (const EventIndex member : state.wishes[event].group) {
      update_stopwatches(member);
    }
  }
}

void Demand::set_scheduling(EventIndex event, bool is_placed, bool is_in_flux) {
  state.wishes[event].is_placed = is_placed;
  state.wishes[event].is_in_flux = is_in_flux;
  update_stopwatches(event);
}

bool Demand::is_switched_on(EventIndex event) const {
  const Wish& wish = state.wishes[event];
  const std::optional<TaskIndex> task = rig_.event(event).task;
  return wish.is_open && wish.is_enabled && !wish.is_detached &&
         state.wishes[wish.leader].is_enabled && (!task || state.placement.is_running(*task));
}

bool Demand::is_in_doubt(EventIndex event) const {
  const Wish& wish = state.wishes[event];
  const Wish& leader = state.wishes[wish.leader];
  return wish.is_open && (wish.changes_under_way > 0 || leader.changes_under_way > 0 ||
                          wish.is_unknown || leader.is_unknown);
}

bool Demand::is_surely_on(EventIndex event) const {
  return is_switched_on(event) && !is_in_doubt(event);
}

bool Demand::is_maybe_on(EventIndex event) const {
  return is_switched_on(event) || is_in_doubt(event);
}

bool Demand::sees(EventIndex event, unsigned cpu) const {
  const Event& written = rig_.event(event);
  // A task's group runs only on the type of core that its hardware events are for.
  const unsigned type = rig_.setup.core_types[cpu];
  return !written.task ||
         (written.cpu.value_or(cpu) == cpu && state.wishes[event].core_type.value_or(type) == type);
}

// Allowance "pinned-resched".
bool Demand::may_make_way(EventIndex event) const {
  return state.pinned_changes > 0 && rig_.event(event).task;
}

void Demand::note_pinned_change(std::span<const EventIndex> events, int difference) {
  const auto is_pinned_to_cpu = [this](EventIndex event) {
    const Event& leader = rig_.event(rig_.event(event).leader.value_or(event));
    return leader.attributes.attr.pinned != 0 && !leader.task;
  };
  if (std::ranges::any_of(events, is_pinned_to_cpu)) {
    state.pinned_changes += difference;
    for (const std::vector<EventIndex>& of_one_task : of_task_) {
      for (const EventIndex event : of_one_task) {
        update_stopwatches(event);
      }
    }
  }
}

void Demand::update_stopwatches(EventIndex event) {
  Wish& wish = state.wishes[event];
  const model::Cycle now = rig_.now();
  const bool is_on = is_switched_on(event);
  const bool in_doubt = is_in_doubt(event);
  // A pinned group's time stops at the instant at which it no longer fits.
  const bool may_fail = wish.is_in_flux && rig_.event(wish.leader).attributes.attr.pinned != 0;
  wish.enabled.surely.set(is_on && !in_doubt && !may_fail && !may_make_way(event), now);
  // Allowance "enabled-unplugged".
  const bool is_enabled_in_vain =
      wish.is_detached && wish.is_enabled && wish.switches != wish.switches_when_detached;
  wish.enabled.maybe.set(is_on || in_doubt || is_enabled_in_vain, now);
  wish.running.surely.set(is_on && !in_doubt && wish.is_placed && !wish.is_in_flux, now);
  wish.running.maybe.set((is_on && (wish.is_placed || wish.is_in_flux)) || in_doubt, now);
}

record::Range Demand::nanoseconds(const Timing& timing) const {
  // The driver's clock rounds down, so each interval can be a nanosecond out either way.
  const std::uint64_t low = rig_.setup.nanoseconds(timing.surely.elapsed(rig_.now()));
  const std::uint64_t high = rig_.setup.nanoseconds(timing.maybe.elapsed(rig_.now()));
  return {excess(low, timing.surely.laps()), high + timing.maybe.laps()};
}

}  // namespace pmusim
