#include "harness/oracle/traffic_ledger.h"

#include <algorithm>

#include "harness/machine/events/rdt_events.h"
#include "model/rdt/features.h"

namespace pmusim {
namespace {

using Stint = TrafficLedger::Stint;

template <typename Stints>
auto find_stint(Stints& stints, unsigned domain, unsigned rmid) {
  return std::ranges::find_if(
      stints, [&](const Stint& stint) { return stint.domain == domain && stint.rmid == rmid; });
}

void add_range(record::Range& sum, const record::Range& more) {
  sum = {sum.low + more.low, sum.high + more.high};
}

}  // namespace

TrafficLedger::TrafficLedger(const Rig& rig, const Demand& demand) : rig_(rig), demand_(demand) {
  const Setup& setup = rig.setup;
  const model::rdt::Features features = model::rdt::features_of(setup.profile, setup.choices);
  unit_bytes_ = std::max(features.bytes_per_unit, 1U);
  leftover_bytes_ = setup.profile.l3_bytes / std::max(features.rmids, 1U);
  for (std::size_t event = 0; event < setup.facts.size(); ++event) {
    if (const std::optional<model::rdt::Event> kind = rdt_event_of(rig.event(event))) {
      events_.push_back(event);
      kinds_[event] = *kind;
    }
  }
  if (!events_.empty()) {
    state.accounts.resize(setup.facts.size());
    state.charged.resize(setup.scenario.cpu_count);
  }
}

void TrafficLedger::catch_up() {
  for (unsigned cpu = 0; cpu < state.charged.size(); ++cpu) {
    catch_up(cpu);
  }
}

void TrafficLedger::catch_up(unsigned cpu) {
  if (events_.empty()) {
    return;
  }
  for (const EventIndex event : events_) {
    charge(state.accounts[event], event, cpu);
  }
  state.charged[cpu] = rig_.platform.cpu_traffic(cpu);
}

void TrafficLedger::open(EventIndex event) {
  if (!rig_.facts(event).is_rdt) {
    return;
  }
  Account fresh;
  for (const EventIndex other : sharers_of(event)) {
    fresh.has_given_away_rmid |= other != event && demand_.state.wishes[other].is_open &&
                                 state.accounts[other].has_given_away_rmid;
  }
  // What its task or CPU has brought into the cache stays there.
  if (rig_.facts(event).is_level) {
    fresh.stints = state.accounts[event].stints;
  }
  state.accounts[event] = std::move(fresh);
}

std::vector<EventIndex> TrafficLedger::sharers_of(EventIndex event) const {
  const Event& own = rig_.event(event);
  std::vector<EventIndex> sharers;
  std::ranges::copy_if(events_, std::back_inserter(sharers), [&](EventIndex other) {
    return rig_.event(other).task == own.task && rig_.event(other).cpu == own.cpu;
  });
  return sharers;
}

void TrafficLedger::note_recycling(const step::RecycleRmid& recycle) {
  for (const EventIndex event : sharers_of(recycle.from)) {
    state.accounts[event].has_given_away_rmid = true;
  }
  for (const EventIndex event : sharers_of(recycle.to.value_or(recycle.from))) {
    state.accounts[event].has_given_away_rmid = false;
  }
}

bool TrafficLedger::is_aimed_at(EventIndex event, unsigned cpu) const {
  const Event& written = rig_.event(event);
  return written.task ? demand_.state.placement.task_on(cpu) == *written.task
                      : written.cpu.value_or(0) == cpu;
}

// A CPU has one RMID at a time, and its task's goes before its own.
bool TrafficLedger::holds(EventIndex event, unsigned cpu, bool surely) const {
  const auto is_on = [&](EventIndex each, bool beyond_doubt) {
    const bool has_rmid = !state.accounts[each].has_given_away_rmid ||
                          demand_.state.wishes[each].changes_under_way > 0;
    return is_aimed_at(each, cpu) && has_rmid &&
           (beyond_doubt ? demand_.is_surely_on(each) : demand_.is_maybe_on(each));
  };
  const auto takes_over = [&](EventIndex other) {
    return rig_.event(other).task && is_on(other, !surely);
  };
  return is_on(event, surely) &&
         (rig_.event(event).task || std::ranges::none_of(events_, takes_over));
}

void TrafficLedger::charge(Account& account, EventIndex event, unsigned cpu) const {
  const Placement& placement = demand_.state.placement;
  const bool is_switching = placement.previous_task_on(cpu) != placement.task_on(cpu);
  const std::optional<TaskIndex> task = rig_.event(event).task;
  const bool is_leaving = is_switching && task == placement.previous_task_on(cpu);
  if (!is_aimed_at(event, cpu) && !is_leaving) {
    return;
  }
  const model::rdt::Event kind = kinds_.at(event);
  Stint more{.domain = cpu / rig_.setup.profile.threads_per_l3,
             .rmid = rig_.platform.rmid(cpu),
             .is_sure = holds(event, cpu, true) && (task || !is_switching),
             .bytes = rig_.platform.cpu_traffic(cpu).of(kind) - state.charged[cpu].of(kind)};
  more.rmid_bytes_at_end = rig_.platform.rmid_traffic(more.domain, more.rmid).of(kind);
  more.is_first = more.rmid_bytes_at_end == more.bytes;

  if (!rig_.facts(event).is_level) {
    const bool may_count = holds(event, cpu, false) || (is_switching && demand_.is_maybe_on(event));
    if (more.bytes != 0 && may_count) {
      add_bandwidth(account, more);
    }
    return;
  }
  if (more.is_sure && std::ranges::count(account.rmids, more.rmid) == 0) {
    account.rmids.push_back(more.rmid);
  }
  if (const auto stint = find_stint(account.stints, more.domain, more.rmid);
      stint != account.stints.end()) {
    stint->bytes += more.bytes;
  } else {
    account.stints.push_back(more);
  }
}

void TrafficLedger::add_bandwidth(Account& account, const Stint& more) const {
  const auto stint = find_stint(account.stints, more.domain, more.rmid);
  if (stint == account.stints.end()) {
    account.stints.push_back(more);
  } else if (stint->is_sure == more.is_sure &&
             stint->rmid_bytes_at_end + more.bytes == more.rmid_bytes_at_end) {
    stint->bytes += more.bytes;
    stint->rmid_bytes_at_end = more.rmid_bytes_at_end;
  } else {
    add_range(account.ended, range_of(*stint));
    *stint = more;
  }
}

// The part of a unit that an RMID's last user left behind can complete one more.
record::Range TrafficLedger::range_of(const Stint& stint) const {
  const std::uint64_t rest = stint.bytes % unit_bytes_;
  const std::uint64_t whole = stint.bytes - rest;
  return {stint.is_sure ? whole : 0,
          stint.is_first || rest == 0 ? stint.bytes : whole + unit_bytes_};
}

record::Range TrafficLedger::occupancy(const Account& account) const {
  const unsigned domains = (state.charged.size() - 1) / rig_.setup.profile.threads_per_l3 + 1;
  record::Range sum;
  for (const unsigned rmid : account.rmids) {
    for (unsigned domain = 0; domain < domains; ++domain) {
      const auto stint = find_stint(account.stints, domain, rmid);
      const std::uint64_t all = rig_.platform.occupancy(domain, rmid);
      const std::uint64_t own = stint != account.stints.end() ? std::min(stint->bytes, all) : 0;
      // Allowance "rmid-leftovers".
      add_range(sum, {own - own % unit_bytes_, std::min(all, own + leftover_bytes_)});
    }
  }
  return sum;
}

record::Range TrafficLedger::total(EventIndex event) const {
  Account account = state.accounts[event];
  for (unsigned cpu = 0; cpu < state.charged.size(); ++cpu) {
    charge(account, event, cpu);
  }
  if (rig_.facts(event).is_level) {
    return occupancy(account);
  }
  for (const Stint& stint : account.stints) {
    add_range(account.ended, range_of(stint));
  }
  return account.ended;
}

}  // namespace pmusim
