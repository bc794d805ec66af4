#include "harness/oracle/oracle.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <set>
#include <utility>

#include "harness/machine/steps/expectations.h"
#include "harness/oracle/pending_read.h"

namespace pmusim {
namespace {

using EventList = std::vector<EventIndex>;

// Those of the two tasks, and those of the CPU that follow a cgroup.
EventList switched_events(const MachineView& machine, unsigned cpu, TaskIndex one,
                          TaskIndex other) {
  EventList events;
  std::ranges::copy_if(machine.events.of_cpu(cpu), std::back_inserter(events),
                       [&](EventIndex event) { return machine.event(event).cgroup.has_value(); });
  for (const TaskIndex task : {one, other}) {
    std::ranges::copy(machine.events.of_task(task), std::back_inserter(events));
  }
  return events;
}

EventList targets_and_members(const MachineView& machine, const call::EnableOrDisable& change) {
  if (change.named && machine.events[change.targets.front()].children.empty() &&
      std::ranges::none_of(change.targets, [&](EventIndex event) {
        return machine.event(event).parent.has_value();
      })) {
    return machine.events.with_members(change.targets.front());
  }
  std::set<EventIndex> all;
  for (const EventIndex event : change.targets) {
    std::ranges::copy(machine.events.with_members(event), std::inserter(all, all.end()));
  }
  return {all.begin(), all.end()};
}

// By perf_event_open(2), on perf_event_paranoid and on the permission to watch another task.
std::string_view forbidden_to(const MachineView& machine, TaskIndex caller, EventIndex event,
                              int paranoia) {
  const std::optional<TaskIndex> task = machine.event(event).task;
  if (machine.placement[caller].is_privileged || machine.event(event).is_watchdog) {
    return "";
  }
  if (paranoia > 1 && machine.attr(event).exclude_kernel == 0) {
    return "the kernel";
  }
  if (!task) {
    return paranoia > 0 ? "a whole CPU" : "";
  }
  return machine.placement[*task].is_privileged && !machine.placement.is_running(*task)
             ? "another user's task"
             : "";
}

bool may_break_up(const MachineView& machine, EventIndex leader) {
  const Event& written = machine.event(leader);
  return written.task
             ? written.attributes.attr.remove_on_exec != 0 && machine.events[leader].is_detached
             : machine.events[leader].is_detached ||
                   machine.placement.is_leaving(written.cpu.value_or(0));
}

// A close, or a CPU that goes offline, can break up a group before an ioctl has gone through it.
bool has_surely_reached(const MachineView& machine, EventIndex named,
                        std::span<const EventIndex> targets, EventIndex event) {
  return machine.events.root_of(event) == named ||
         std::ranges::all_of(targets, [&](EventIndex each) {
           const Event& written = machine.event(each);
           const EventState& root = machine.events[machine.events.root_of(each)];
           return root.is_open() &&
                  (!root.is_detached ||
                   (written.task && written.attributes.attr.remove_on_exec == 0)) &&
                  (written.task || !machine.placement.is_leaving(written.cpu.value_or(0)));
         });
}

}  // namespace

void Oracle::restore(const State& saved) {
  wanted_.state = saved.wanted;
  excuses_.state = saved.excuses;
  branches_.state = saved.branches;
  series_.state = saved.series;
  ledger_.accounts = saved.accounts;
  activity_.abandon();
  stores_.abandon();
  software_.abandon();
  changes_at_fork_.clear();
}

void Oracle::event_added(EventIndex event) {
  wanted_.add(event);
  ledger_.add(event);
}

void Oracle::event_created(EventIndex event) {
  wanted_.create(event);
  ledger_.create(event);
  software_.note_new_event(event);
  series_.note_new_event(event);
  if (machine_.events[event].leader != event || machine_.event(event).parent) {
    stores_.note_new_member(event);
  }
}

void Oracle::event_freed(EventIndex event, std::span<const EventIndex> former_members) {
  if (machine_.event(event).parent) {
    ledger_.add_to_root(event);
    wanted_.add_to_root(event);
  }
  event_left_group(event, former_members);
}

void Oracle::event_left_group(EventIndex event, std::span<const EventIndex> former_members) {
  for (const EventIndex member : former_members) {
    wanted_.orphan(member, event);
  }
}

void Oracle::step_expects_truth(unsigned cpu, const step::Expect::Entry& entry) {
  compare_with_expectation(machine_, cpu, entry, ledger_.best_truth(entry.event));
}

void Oracle::charge_all_traffic() {
  for (unsigned cpu = 0; cpu < machine_.setup.scenario.cpu_count; ++cpu) {
    ledger_.charge_traffic(cpu);
  }
}

// An assist that is yet to come will overwrite what has been counted past the overflow.
std::uint64_t Oracle::due_so_far(EventIndex event) {
  const std::optional<model::CounterId> counter = machine_.events[event].counter;
  const CounterTruth* truth = ledger_.counter(event);
  const bool awaits_assist =
      truth != nullptr && counter && machine_.counter(*counter).assist_pending;
  return excess(ledger_.toward_periods(event),
                awaits_assist ? truth->past_wrap(ledger_.of(event)) : 0);
}

void Oracle::begin_change(std::span<const EventIndex> events) {
  series_.catch_up_on(events);
  charge_all_traffic();
  wanted_.begin_change(events);
}

void Oracle::end_change(std::span<const EventIndex> events) {
  charge_all_traffic();
  wanted_.end_change(events);
}

call::Ended Oracle::call_began(unsigned cpu, const call::Any& call) {
  series_.begin_call(std::holds_alternative<call::Open>(call) ||
                     std::holds_alternative<call::Close>(call) ||
                     std::holds_alternative<call::EnableOrDisable>(call) ||
                     std::holds_alternative<call::Read>(call));
  // A call that reschedules events may clear the records.
  if (!std::holds_alternative<call::SwitchOut>(call) &&
      !std::holds_alternative<call::SwitchIn>(call) && !std::holds_alternative<call::Read>(call)) {
    branches_.forget_call_stacks();
  }
  return std::visit([&](const auto& kind) { return this->begin(cpu, kind); }, call);
}

call::Ended Oracle::begin(unsigned cpu, const call::Open& open) {
  const auto is_hardware = [this](EventIndex each) { return machine_.facts(each).is_hardware(); };
  EventList affected;
  // A software group stops while it moves to the PMU of its first hardware member.
  if (const std::optional<EventIndex> leader = machine_.event(open.event).leader;
      leader && is_hardware(open.event) &&
      std::ranges::none_of(machine_.events.with_members(*leader), is_hardware)) {
    affected = machine_.events.with_members(*leader);
  }
  affected.push_back(open.event);
  begin_change(affected);
  const TaskIndex caller = machine_.placement.task_on(cpu);
  return [this, cpu, open, affected, caller, paranoia = machine_.paranoia()](std::int64_t result) {
    end_change(affected);
    if (const std::uint64_t period = machine_.status_of(open.event).raised_period;
        period != 0 && machine_.allowances.apply(Allowance::raised_period)) {
      machine_.emit(cpu, record::PeriodChanged{open.event, period});
    }
    const std::string_view forbidden =
        result < 0
            ? ""
            : forbidden_to(machine_, caller, open.event, std::min(paranoia, machine_.paranoia()));
    if (!forbidden.empty()) {
      machine_.emit(cpu, record::Exposed{record::Exposed::Kind::permission, open.event, forbidden});
    }
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Close& close) {
  const EventList family = machine_.events.with_children({close.event});
  EventList affected;
  for (const EventIndex event : family) {
    machine_.emit(cpu, record::Closing{event, wanted_.is_maybe_on(event), due_so_far(event)});
    std::ranges::copy(machine_.events.with_members(event), std::back_inserter(affected));
  }
  // Their ring goes with it.
  for (const EventIndex event :
       machine_.events.with_children(machine_.events[close.event].ring.other_writers)) {
    if (wanted_.is_maybe_on(event)) {
      machine_.emit(cpu, record::Unfollowed{event});
    }
  }
  begin_change(affected);
  return [this, cpu, family, affected = std::move(affected),
          since = machine_.now()](std::int64_t /*result*/) {
    end_change(affected);
    activity_.note_stops(affected, cpu, since);
    for (const EventIndex event : family) {
      activity_.note_final_count(event, cpu);
    }
  };
}

void Oracle::note_switched(EventIndex event, const call::EnableOrDisable& change,
                           bool was_overtaken) {
  Wanted::Entry& own = wanted_[event];
  const Allowances& allowances = machine_.allowances;
  // A refreshed event stops itself after so many samples. Limits add up, and outlast a disable.
  if (change.limit != 0) {
    own.stops_at = own.has_limit ? std::nullopt : own.stops_at;
    own.has_limit = true;
  }
  const bool may_have_stopped =
      own.has_limit && machine_.events[event].overflows >= own.stops_at.value_or(0);
  // No call takes it out of its error state.
  const bool is_orphaned = machine_.events[event].metric && machine_.events[event].leader == event;
  // Of two calls that overlap, either may have been the later.
  const bool has_raced =
      own.changes_under_way > 1 || was_overtaken ||
      (change.named && !has_surely_reached(machine_, *change.named, change.targets, event));
  own.is_unknown =
      (change.enables &&
       (own.is_unknown || (may_have_stopped && allowances.apply(Allowance::refresh_limit)) ||
        (is_orphaned && allowances.apply(Allowance::orphaned_metric)))) ||
      (has_raced && allowances.apply(Allowance::calls_overlap));
  ++own.switches;
}

// Only of a plain counter with no PMI on its way is it known how many overflows the kernel sees.
void Oracle::note_first_limit(EventIndex event, std::uint64_t limit) {
  const record::EventFacts& facts = machine_.facts(event);
  bool is_known = !activity_.has_nmi_under_way() && facts.has_counter() &&
                  facts.precise_level == 0 && !facts.asks_for_reload;
  for (unsigned cpu = 0; cpu < machine_.setup.scenario.cpu_count; ++cpu) {
    is_known = is_known && !machine_.awaits_pmi(cpu);
  }
  if (!wanted_[event].has_limit && is_known && limit <= std::numeric_limits<int>::max()) {
    wanted_[event].stops_at = machine_.events[event].overflows + limit;
  }
}

void Oracle::observed(const model::Observation& seen, std::optional<EventIndex> owner,
                      const CodeLocation& location) {
  counters_.observe(seen, owner, location);
  if (seen.kind == model::Observation::Kind::pmi_raised) {
    branches_.forget_latest(seen.cpu);  // it may freeze the records
  }
  if (seen.kind == model::Observation::Kind::bts_full &&
      (seen.value != 0 || machine_.awaits_pmi(seen.cpu))) {
    traces_.note_late_pmi(seen.cpu);
  }
  if (seen.kind == model::Observation::Kind::overflow && owner &&
      wanted_[*owner].stops_at == machine_.events[*owner].overflows) {
    wanted_.lose_track(*owner, Allowance::refresh_limit);
  }
}

call::Ended Oracle::begin(unsigned cpu, const call::EnableOrDisable& change) {
  const auto switches = [this, targets = change.targets] {
    std::uint64_t sum = 0;
    for (const EventIndex event : targets) {
      sum += wanted_[event].switches;
    }
    return sum;
  };
  if (change.limit != 0) {
    note_first_limit(*change.named, change.limit);
  }
  EventList affected = targets_and_members(machine_, change);
  begin_change(affected);
  return [=, this, affected = std::move(affected), before = switches(),
          since = machine_.now()](std::int64_t result) {
    const bool was_overtaken = switches() != before;
    for (const EventIndex event : change.targets) {
      if (result >= 0) {
        note_switched(event, change, was_overtaken);
      }
    }
    if (change.is_for_group && result >= 0) {
      // It may have reached a member that another CPU has opened meanwhile.
      for (const EventIndex member : machine_.events.group_of(*change.named)) {
        wanted_[member].is_unknown |= std::ranges::count(affected, member) == 0 &&
                                      machine_.allowances.apply(Allowance::calls_overlap);
      }
    }
    end_change(affected);
    activity_.note_stops(affected, cpu, since);
    for (const EventIndex event : affected) {
      if (!change.enables) {
        // It was stopped, even if an enable from another CPU has started it again since.
        if (was_overtaken && machine_.facts(event).is_sampling &&
            machine_.events[event].is_running) {
          machine_.emit(cpu, record::Withdrawn{event, since, false});
        }
        activity_.note_final_count(event, cpu);
      }
    }
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Reset& reset) {
  for (const EventIndex event : reset.targets) {
    stores_.begin_reset(event, cpu);
  }
  return [this, cpu, reset](std::int64_t /*result*/) {
    stores_.end_resets(cpu, [&](EventIndex event) {
      using Reach = CountStores::Reach;
      // A copy leaves its parent at some instant within its task's exit or exec.
      if (machine_.event(event).parent &&
          (machine_.placement.is_a_task_in_transit() || machine_.attr(event).remove_on_exec != 0) &&
          wanted_[event].changes_under_way > 0) {
        return Reach::was_leaving;
      }
      const bool is_reached = std::ranges::count(reset.targets, event) != 0 &&
                              has_surely_reached(machine_, reset.named, reset.targets, event);
      return is_reached ? Reach::reached : Reach::missed;
    });
  };
}

// Of calls that overlap, any may have been the last, so the checks get the longest period.
call::Ended Oracle::begin(unsigned cpu, const call::SetPeriod& set) {
  if (wanted_[set.event].period_calls++ == 0) {
    wanted_[set.event].longest_period = wanted_[set.event].longest_asked = 0;
  }
  wanted_[set.event].longest_asked = std::max(wanted_[set.event].longest_asked, set.period);
  const auto tell = [this, cpu, event = set.event](std::optional<std::uint64_t> period) {
    machine_.emit(
        cpu, record::PeriodChanged{event, period, {due_so_far(event), ledger_.total(event).high}});
  };
  tell(std::nullopt);
  return [this, set, tell](std::int64_t result) {
    Wanted::Entry& own = wanted_[set.event];
    --own.period_calls;
    ++own.periods_set;
    if (result >= 0) {
      own.period = own.longest_period = std::max(own.longest_period, set.period);
    }
    tell(own.period_calls > 0 ? std::max(own.period, own.longest_asked) : own.period);
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Read& read) {
  series_.catch_up_on(read.events);
  std::vector<PendingRead> reads;
  reads.reserve(read.events.size());
  for (const EventIndex event : read.events) {
    reads.emplace_back(ledger_, event);
  }
  return [this, cpu, read, reads = std::move(reads)](std::int64_t result) {
    for (std::size_t index = 0; index < read.result.values.size(); ++index) {
      const std::uint64_t value = read.result.values[index].value;
      reads[index].end_with_value(cpu, result < 0 ? std::nullopt : std::optional(value),
                                  read.is_from_page);
    }
    // The times are the leader's, and the event may have become its own meanwhile.
    const EventIndex leader = read.events.front();
    const bool is_whole = machine_.events[leader].is_open() &&
                          (read.events.size() == 1 || !may_break_up(machine_, leader));
    if (is_whole || !machine_.allowances.apply(Allowance::leader_closed)) {
      reads.front().end_with_times(cpu, read.result, read.is_from_page);
    }
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::SwitchOut& tasks) {
  for (const EventIndex event : machine_.events.of_task(tasks.next)) {
    stores_.take_exchanged(event);
  }
  SoftwareEvents::Occurrences switches = software_.begin(cpu, PERF_COUNT_SW_CONTEXT_SWITCHES);
  // A task that is being moved is in either cgroup.
  const bool is_moving = wanted_.state.moves > 0;
  if (is_moving ||
      machine_.placement[tasks.previous].cgroup != machine_.placement[tasks.next].cgroup) {
    for (SoftwareEvents::Occurrence each : software_.begin(cpu, PERF_COUNT_SW_CGROUP_SWITCHES)) {
      each.counted =
          is_moving ? std::min(each.counted, SoftwareEvents::Counted::maybe) : each.counted;
      switches.push_back(each);
    }
  }
  return [this, cpu, since = machine_.now(),
          affected = switched_events(machine_, cpu, tasks.previous, tasks.next),
          switches = std::move(switches),
          due = side_band_.begin_switch(cpu, true, tasks.next)](std::int64_t /*result*/) {
    side_band_.end(cpu, due);
    software_.end(switches);
    activity_.note_stops(affected, cpu, since);
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::SwitchIn& tasks) {
  if (tasks.migrates) {
    software_.begin_migration(cpu);
  }
  const SideBand::Due due = side_band_.begin_switch(cpu, false, tasks.previous);
  const EventList affected = switched_events(machine_, cpu, tasks.previous, tasks.next);
  const int changes_cgroup =
      machine_.placement[tasks.previous].cgroup != machine_.placement[tasks.next].cgroup ? 1 : 0;
  begin_change(affected);
  wanted_.note_cgroup_change(cpu, changes_cgroup);
  return [this, cpu, affected, due, changes_cgroup,
          migrates = tasks.migrates](std::int64_t /*result*/) {
    wanted_.note_cgroup_change(cpu, -changes_cgroup);
    end_change(affected);
    side_band_.end(cpu, due);
    if (migrates) {
      software_.end_migration(cpu);
    }
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::Hotplug& hotplug) {
  EventList existing;
  std::ranges::copy_if(hotplug.events, std::back_inserter(existing),
                       [this](EventIndex event) { return machine_.events[event].exists; });
  begin_change(hotplug.events);
  return [this, cpu, hotplug, existing, since = machine_.now()](std::int64_t /*result*/) {
    end_change(hotplug.events);
    activity_.note_stops(existing, cpu, since);
  };
}

call::Ended Oracle::begin_fault(unsigned cpu, const SoftwareEvents::Cause& cause) {
  return [this, cpu, faults = software_.begin_fault(cpu, cause)](std::int64_t /*result*/) {
    software_.end_fault(cpu, faults);
  };
}

call::Ended Oracle::begin(unsigned cpu, const call::PageFault& fault) {
  return begin_fault(
      cpu, fault.is_major ? PERF_COUNT_SW_PAGE_FAULTS_MAJ : PERF_COUNT_SW_PAGE_FAULTS_MIN);
}

call::Ended Oracle::begin(unsigned cpu, const call::Access& access) {
  return begin_fault(cpu, access.memory);
}

call::Ended Oracle::begin(unsigned cpu, const call::PmuHandover& /*handover*/) {
  EventList affected;
  machine_.for_each_event_on(cpu, [&](EventIndex event) {
    if (machine_.is_on_core(event)) {
      affected.push_back(event);
    }
  });
  begin_change(affected);
  return [this, cpu, affected, since = machine_.now()](std::int64_t /*result*/) {
    end_change(affected);
    activity_.note_stops(affected, cpu, since);
  };
}

call::Ended Oracle::begin(unsigned /*cpu*/, const step::RecycleRmid& recycle) {
  EventList affected = wanted_.rmid_sharers(recycle.from);
  if (recycle.to) {
    std::ranges::copy(wanted_.rmid_sharers(*recycle.to), std::back_inserter(affected));
  }
  begin_change(affected);
  return [this, recycle, affected](std::int64_t result) {
    if (result >= 0) {
      for (const EventIndex event : wanted_.rmid_sharers(recycle.from)) {
        wanted_[event].has_given_away_rmid = true;
      }
      for (const EventIndex event : wanted_.rmid_sharers(recycle.to.value_or(recycle.from))) {
        wanted_[event].has_given_away_rmid = false;
      }
    }
    end_change(affected);
  };
}

}  // namespace pmusim
