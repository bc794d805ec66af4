// What the oracle makes of the calls on tasks, cgroups and mappings.
#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "harness/machine/events/side_band_format.h"
#include "harness/oracle/oracle.h"

namespace pmusim {
namespace {

using Events = std::vector<EventIndex>;

bool is_live(const MachineView& machine, EventIndex event) {
  return machine.events[event].exists && !machine.events[event].is_detached;
}

// By perf_event_open(2). A group is inherited whole, as its leader says.
bool is_handed_down(const MachineView& machine, EventIndex event, bool is_thread) {
  const perf_event_attr& leader = machine.attr(machine.events[event].leader);
  return leader.inherit != 0 && (is_thread || leader.inherit_thread == 0);
}

// If the task is preempted, it can come back with other members of its events' families.
Events families_of(const MachineView& machine, TaskIndex task) {
  Events roots;
  for (const EventIndex event : machine.events.of_task(task)) {
    if (is_live(machine, event) || !machine.event(event).parent) {
      roots.push_back(machine.events.root_of(event));
    }
  }
  // A closed event stays with the relative whose counts it last took, until it is opened again.
  for (std::size_t event = 0; event < machine.setup.scenario.events.size(); ++event) {
    if (!machine.events[event].exists && machine.event(event).task == task) {
      roots.push_back(event);
    }
  }
  std::ranges::sort(roots);
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  return machine.events.with_children(std::move(roots));
}

std::optional<std::string> told_if(bool has_asked, std::string contents = "") {
  return has_asked ? std::optional(std::move(contents)) : std::nullopt;
}

}  // namespace

void Oracle::event_inherited(EventIndex event, std::optional<EventIndex> from) {
  const EventIndex root = machine_.events.root_of(event);
  const auto& changes = changes_at_fork_[*machine_.events[event].task];
  const auto before = changes.find(root);
  const bool has_raced =
      !from || before == changes.end() || before->second.switches != wanted_[root].switches ||
      wanted_[root].changes_under_way > 0 || wanted_[*from].changes_under_way > 0;
  Wanted::Entry& own = wanted_[event];
  // A copy stays on the PMU to which a former member has moved its original.
  own.core_type = own.core_type ? own.core_type : wanted_[from.value_or(root)].core_type;
  own.is_unknown = (from && wanted_[*from].is_unknown) ||
                   (has_raced && machine_.allowances.apply(Allowance::calls_overlap));
  own.may_await_exec =
      has_raced && machine_.attr(event).enable_on_exec != 0 && !machine_.events[event].awaits_exec;
  const unsigned cpu = machine_.placement.last_cpu(*machine_.events[event].task);
  // A call that overlaps the fork may have come before the copy or after it.
  const bool is_period_known =
      wanted_[root].period_calls == 0 &&
      wanted_[root].periods_set == (before == changes.end() ? 0 : before->second.periods);
  if (machine_.facts(event).is_sampling &&
      (own.period != wanted_[root].period || !is_period_known)) {
    own.period = wanted_[root].period;
    machine_.emit(cpu, record::PeriodChanged{event, std::nullopt});
    if (is_period_known) {
      machine_.emit(cpu, record::PeriodChanged{event, own.period});
    }
  }
  if (machine_.events[machine_.events.ring_owner(event)].ring.is_shared ||
      !machine_.events[root].is_open()) {
    machine_.emit(cpu, record::Unfollowed{event});
  }
  // This starts its stopwatches, if it is in doubt.
  begin_change({&event, 1});
  end_change({&event, 1});
}

void Oracle::events_swapped(unsigned cpu, EventIndex leaving, EventIndex arriving) {
  software_.note_swap(cpu, leaving, arriving);
  const auto is_settled = [this](EventIndex event) {
    return wanted_[event].changes_under_way == 1 && !wanted_[event].is_unknown;
  };
  if (machine_.events[leaving].is_enabled != machine_.events[arriving].is_enabled &&
      is_settled(leaving) && is_settled(arriving)) {
    machine_.emit(cpu, record::Misinherited{leaving, "was exchanged for a copy in another state"});
  }
  if (machine_.attr(leaving).inherit_stat != 0) {
    // What one has gained the other must have lost, or its truth no longer fits.
    const std::int64_t moved = stores_.take_exchanged(arriving);
    ledger_.accounts[arriving].carried += moved;
    ledger_.accounts[leaving].carried -= moved;
  }
}

call::Ended Oracle::begin(unsigned cpu, const call::Fork& fork) {
  // By root: whether the child is to have it, and its leader's root.
  std::map<EventIndex, std::pair<bool, EventIndex>> rules;
  std::map<EventIndex, Changes>& changes = changes_at_fork_[fork.child];
  for (const EventIndex event : machine_.events.of_task(fork.parent)) {
    const EventIndex root = machine_.events.root_of(event);
    if (is_live(machine_, event) && machine_.events[root].is_open()) {
      changes[root] = {wanted_[root].switches, wanted_[root].periods_set};
      const EventIndex leader = machine_.events.root_of(machine_.events[event].leader);
      if (machine_.events[leader].is_open()) {
        rules[root] = {is_handed_down(machine_, event, fork.is_thread), leader};
      }
    }
  }
  const auto asked = [&](const Event& event) {
    return told_if(event.attributes.attr.task != 0, contents_of_fork(Placement::pid(fork.parent)));
  };
  return [this, cpu, fork, rules, since = machine_.now(),
          due = side_band_.begin(cpu, PERF_RECORD_FORK, fork.child, asked)](std::int64_t result) {
    changes_at_fork_.erase(fork.child);
    if (result < 0) {
      return;
    }
    side_band_.end(cpu, due);
    const auto has_stayed = [&](EventIndex root) {
      return machine_.events[root].is_open() && wanted_[root].created_at <= since;
    };
    for (const auto& [root, rule] : rules) {
      const auto [is_due, leader] = rule;
      if (has_stayed(root) && has_stayed(leader) &&
          is_due != machine_.events.relative_in(fork.child, root).has_value()) {
        machine_.emit(cpu, record::Misinherited{
                               root, is_due ? "is not inherited by a child task"
                                            : "is inherited by a task that should not have it"});
      }
    }
  };
}

call::Ended Oracle::begin_ending_events(unsigned cpu, TaskIndex task) {
  const Events affected = families_of(machine_, task);
  Events live;
  std::ranges::copy_if(affected, std::back_inserter(live),
                       [this](EventIndex event) { return is_live(machine_, event); });
  begin_change(affected);
  return [this, cpu, affected, live, since = machine_.now()](std::int64_t /*result*/) {
    end_change(affected);
    for (const EventIndex event : live) {
      if (!is_live(machine_, event)) {
        activity_.note_stops({&event, 1}, cpu, since);
        activity_.note_final_count(event, cpu);
      } else if (machine_.events[event].task == machine_.placement.task_on(cpu)) {
        activity_.note_stops({&event, 1}, cpu, since);
      }
    }
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Exec& exec) {
  std::map<EventIndex, std::uint64_t> switches;
  Events unopened;
  for (const EventIndex event : families_of(machine_, exec.task)) {
    if (!machine_.events[event].exists && machine_.attr(event).enable_on_exec != 0) {
      unopened.push_back(event);
    } else if (machine_.events[event].awaits_exec || wanted_[event].may_await_exec) {
      switches[event] = wanted_[event].switches;
    }
  }
  return [this, exec, switches, unopened,
          end = begin_ending_events(cpu, exec.task)](std::int64_t result) {
    // One that is opened meanwhile is enabled by this exec, or by the next.
    for (const EventIndex event : unopened) {
      if (machine_.events[event].exists && machine_.allowances.apply(Allowance::calls_overlap)) {
        wanted_[event].is_unknown = wanted_[event].may_await_exec = true;
      }
    }
    for (const auto& [event, before] : switches) {
      if (Wanted::Entry& own = wanted_[event]; machine_.events[event].task == exec.task) {
        const bool is_in_doubt = std::exchange(own.may_await_exec, false);
        own.is_unknown |= (own.switches++ != before || own.changes_under_way > 1 || is_in_doubt) &&
                          machine_.allowances.apply(Allowance::calls_overlap);
      }
    }
    end(result);
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Exit& exit) {
  const auto wants_tasks = [](const Event& event) {
    return told_if(event.attributes.attr.task != 0);
  };
  const auto wants_count = [](const Event& event) {
    return told_if(event.parent && event.attributes.attr.inherit_stat != 0);
  };
  return [this, cpu, task = side_band_.begin(cpu, PERF_RECORD_EXIT, exit.task, wants_tasks, true),
          count = side_band_.begin(cpu, PERF_RECORD_READ, exit.task, wants_count, true),
          end = begin_ending_events(cpu, exit.task)](std::int64_t result) {
    end(result);
    side_band_.end(cpu, task);
    side_band_.end(cpu, count);
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Rename& rename) {
  const auto asked = [&](const Event& event) {
    return told_if(event.attributes.attr.comm != 0, contents_of_comm(rename.name, rename.is_exec));
  };
  return [this, cpu,
          due = side_band_.begin(cpu, PERF_RECORD_COMM, machine_.placement.task_on(cpu), asked)](
             std::int64_t /*result*/) { side_band_.end(cpu, due); };
}

call::Ended Oracle::begin(unsigned cpu, const call::Map& map) {
  // The kernel makes no record unless some event has `mmap` or `mmap_data`.
  const auto asked = [&](const Event& event) {
    const perf_event_attr& attr = event.attributes.attr;
    return told_if(((map.region.protection & PROT_EXEC) != 0 ? attr.mmap : attr.mmap_data) != 0,
                   contents_of_mapping(map.region, attr.mmap2 != 0));
  };
  return [this, cpu, map,
          due = side_band_.begin(cpu, PERF_RECORD_MMAP, machine_.placement.task_on(cpu), asked)](
             std::int64_t /*result*/) { side_band_.end_named(cpu, due, map.has_met_failure); };
}

call::Ended Oracle::begin(unsigned cpu, const call::MakeCgroup& made) {
  const auto asked = [&](const Event& event) {
    return told_if(event.attributes.attr.cgroup != 0, std::string(made.path));
  };
  SideBand::Due due = side_band_.begin(cpu, PERF_RECORD_CGROUP, 0, asked);
  due.pid = 0;
  return [this, cpu, made, due = std::move(due)](std::int64_t result) {
    if (result >= 0) {
      side_band_.end_named(cpu, due, made.has_met_failure);
    }
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Move& /*move*/) {
  // The task may migrate, and another CPU may open one of them, meanwhile.
  Events affected;
  for (std::size_t event = 0; event < machine_.events.size(); ++event) {
    if (machine_.event(event).cgroup) {
      affected.push_back(event);
    }
  }
  const auto note_on_all_cpus = [this](int difference) {
    wanted_.state.moves += difference;
    for (unsigned each = 0; each < machine_.setup.scenario.cpu_count; ++each) {
      wanted_.note_cgroup_change(each, difference);
    }
  };
  begin_change(affected);
  software_.note_move();
  note_on_all_cpus(1);
  return [this, cpu, affected, note_on_all_cpus, since = machine_.now()](std::int64_t /*result*/) {
    note_on_all_cpus(-1);
    end_change(affected);
    activity_.note_stops(affected, cpu, since);
  };
}

// What is still on its way to a ring is lost with it.
call::Ended Oracle::begin(unsigned cpu, const call::Unmap& unmap) {
  for (const EventIndex owner : unmap.events) {
    Events writers = machine_.events[owner].ring.other_writers;
    writers.push_back(owner);
    machine_.emit(cpu, record::Mapped{owner, 0, 0});
    for (const EventIndex event : machine_.events.with_children(std::move(writers))) {
      if (machine_.facts(event).is_sampling && !machine_.events[event].is_detached &&
          (machine_.events[event].is_enabled || machine_.events[event].awaits_exec ||
           wanted_.is_maybe_on(event))) {
        machine_.emit(cpu, record::Unfollowed{event});
      }
    }
  }
  return [](std::int64_t /*result*/) {};
}

call::Ended Oracle::begin(unsigned cpu, const call::Poll& poll) {
  const EventIndex event = poll.event;
  const auto has_ended = [this, event]() -> std::optional<bool> {
    const EventState& own = machine_.events[event];
    const bool is_known =
        !machine_.events[machine_.events.ring_owner(event)].ring.mapped_by.empty() &&
        wanted_[event].changes_under_way == 0 && !wanted_[event].is_unknown &&
        (own.task || !own.is_detached) && !machine_.placement.is_a_task_in_transit();
    return is_known ? std::optional(own.is_detached && own.children.empty()) : std::nullopt;
  };
  return
      [=, this, before = has_ended(), changes = wanted_[event].changes_begun](std::int64_t result) {
        const bool is_steady = before == has_ended() && changes == wanted_[event].changes_begun;
        machine_.emit(cpu, record::Polled{event, static_cast<unsigned>(result),
                                          is_steady ? before : std::nullopt});
      };
}

}  // namespace pmusim
