#include "harness/oracle/ledger.h"

#include <algorithm>
#include <utility>

#include "harness/records/excess.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

using Seen = model::Observation::Kind;

}  // namespace

Ledger::Ledger(const Rig& rig, const Demand& demand)
    : state{std::vector<Account>(rig.setup.facts.size()),
            std::vector<std::vector<Owned>>(rig.setup.scenario.cpu_count + 1)},
      traffic(rig, demand),
      rig_(rig),
      demand_(demand) {}

void Ledger::open(EventIndex event, Address handle) {
  Account& account = state.accounts[event];
  account = {.handle = handle, .asked = account.asked};
  if (account.asked) {
    account.metric = TopdownMetric::selected_by(rig_.setup.profile, *account.asked);
  }
  // The counters of its former life are not its own.
  for (std::vector<Owned>& list : state.counters) {
    for (Owned& entry : list) {
      entry.owner = entry.owner == event ? std::nullopt : entry.owner;
    }
  }
  traffic.open(event);
}

void Ledger::close(EventIndex event) {
  state.accounts[event].handle = 0;
}

pmusim_event_status Ledger::status_of(EventIndex event) const {
  const Address handle = account(event).handle;
  char byte = 0;
  if (handle == 0 || !rig_.driver.read(handle, &byte, 1)) {
    return {.cpu = -1};
  }
  return rig_.driver.status_of(handle);
}

bool Ledger::is_throttled(EventIndex event) const {
  const pmusim_event_status own = status_of(event);
  if (own.throttled != 0 || own.stopped == 0 || own.cpu < 0) {
    return own.throttled != 0;
  }
  // A tick looks at leaders alone.
  const pmusim_event_status leader = status_of(demand_.state.wishes[event].leader);
  return leader.throttled != 0 && leader.cpu >= 0;
}

std::uint64_t Ledger::age(EventIndex event) const {
  const Account& own = account(event);
  if (own.metric) {
    return own.metric->counted(rig_.platform);
  }
  return own.age_at_start +
         (own.is_running ? rig_.platform.counter(*own.counter).odometer - own.odometer_at_start
                         : 0);
}

std::uint64_t Ledger::age_at(const Account& own, const model::Observation& seen) const {
  return own.age_at_start + (own.is_running ? seen.odometer - own.odometer_at_start : 0);
}

record::Range Ledger::total(EventIndex event) const {
  if (rig_.facts(event).is_rdt) {
    return traffic.total(event);
  }
  if (rig_.facts(event).source == record::EventFacts::Source::clock) {
    const record::Range time = demand_.nanoseconds(demand_.state.wishes[event].running);
    // A throttled clock stands still although it counts as running.
    return {account(event).was_throttled ? 0 : time.low, time.high};
  }
  if (const std::optional<TopdownMetric>& metric = account(event).metric) {
    const std::uint64_t tolerance = metric->tolerance(rig_.platform);
    const std::uint64_t slots = age(event);
    return {excess(slots, tolerance), slots + tolerance};
  }
  const std::uint64_t counted = age(event) - account(event).unseen;
  return {excess(counted, account(event).in_doubt), counted};
}

record::Range Ledger::truth(EventIndex event) const {
  const record::Range all = total(event);
  const record::Range& zero = account(event).zero;
  return {excess(all.low, zero.high), excess(all.high, zero.low)};
}

std::uint64_t Ledger::best_truth(EventIndex event) const {
  const std::optional<TopdownMetric>& metric = account(event).metric;
  return excess(truth(event).high, metric ? metric->tolerance(rig_.platform) : 0);
}

std::uint64_t Ledger::truth_at_last_record(EventIndex event) const {
  return excess(account(event).total_at_record, account(event).zero.high);
}

void Ledger::reset(EventIndex event, model::Cycle since, record::Range total_before) {
  Account& own = state.accounts[event];
  if (rig_.facts(event).source != record::EventFacts::Source::counter || own.metric) {
    own.zero = {total_before.low, total(event).high};
  } else if (own.cycle_of_reading >= since) {
    // A later reading in the call need not be for an update: AMD's driver reads to see an overflow.
    own.zero = {
        std::min(own.total_at_first_reading.value_or(own.total_at_reading), own.total_at_reading),
        own.total_at_reading};
  } else {
    own.zero = total_before;
  }
  // A snapshot that was taken within the call may have been applied before the zeroing, or after.
  // An earlier one is no higher than the zero, unless auto counter reload has taken the total back.
  if (!own.metric) {
    own.zero.high = std::max(own.zero.high, std::min(own.total_at_record, total(event).high));
  }
}

Ledger::Owned& Ledger::entry_of(model::CounterId counter) {
  std::vector<Owned>& list =
      counter.unit == model::Unit::core ? state.counters[counter.instance] : state.counters.back();
  const auto found = std::ranges::find(list, counter, &Owned::counter);
  return found != list.end() ? *found : list.emplace_back(Owned{counter});
}

bool Ledger::claims(EventIndex event, model::CounterId counter) const {
  const pmusim_event_status status = status_of(event);
  return status.cpu >= 0 && status.cpu < static_cast<int>(rig_.setup.scenario.cpu_count) &&
         status.stopped == 0 && rig_.platform.counter_at(status.cpu, status.counter_msr) == counter;
}

std::optional<EventIndex> Ledger::claimant_of(const Owned& entry, unsigned cpu) const {
  if (entry.owner && claims(*entry.owner, entry.counter)) {
    return entry.owner;
  }
  std::optional<EventIndex> claimant;
  const auto consider = [&](EventIndex event) {
    if (!claimant && !account(event).metric && claims(event, entry.counter)) {
      claimant = event;
    }
  };
  demand_.for_each_event_on(cpu, consider);
  // The driver may have an event here that the steps have not, or no longer.
  for (std::size_t event = 0; !claimant && event < state.accounts.size(); ++event) {
    consider(event);
  }
  return claimant;
}

bool Ledger::is_as_asked(const Account& own) const {
  const model::Selector& asked = own.asked.value_or(own.programmed);
  const model::Selector& programmed = own.programmed;
  // "Fewer than N in this cycle" is how older cores count cycles with PEBS.
  const bool counts_every_cycle = model::is_cycle_signal(rig_.setup.profile, asked.signal) &&
                                  programmed.invert && programmed.count_mask > 1 &&
                                  programmed.user == asked.user &&
                                  programmed.kernel == asked.kernel;
  return programmed == asked || counts_every_cycle;
}

void Ledger::stop(Owned& entry, std::uint64_t odometer) {
  if (entry.is_running && entry.owner) {
    Account& own = state.accounts[*entry.owner];
    own.age_at_start += odometer - own.odometer_at_start;
    own.is_running = false;
  }
  entry.is_running = false;
}

// Metric events have no counter of their own: they run while they share that of their group's
// slots.
void Ledger::follow_metrics(const model::Observation& seen) {
  if (seen.counter.index != TopdownMetric::kSlotsCounter) {
    return;
  }
  const auto follow = [&](EventIndex event) {
    Account& own = state.accounts[event];
    if (own.metric) {
      own.is_running = seen.kind == Seen::counter_started && claims(event, seen.counter);
      own.counter = seen.counter;
      own.metric->run_on(own.is_running ? std::optional<unsigned>(seen.cpu) : std::nullopt,
                         rig_.platform);
    }
  };
  if (const std::optional<EventIndex> slots = entry_of(seen.counter).owner) {
    std::ranges::for_each(demand_.group_of(*slots), follow);
    return;
  }
  // While their leader is being closed, they keep the counter running without it.
  for (std::size_t event = 0; event < state.accounts.size(); ++event) {
    if (account(event).counter == seen.counter) {
      follow(event);
    }
  }
}

void Ledger::start(const model::Observation& seen) {
  stop(entry_of(seen.counter), seen.odometer);
  const std::optional<EventIndex> owner = claimant_of(entry_of(seen.counter), seen.cpu);
  if (owner && account(*owner).counter && account(*owner).counter != seen.counter) {
    Owned& former = entry_of(*account(*owner).counter);
    if (former.owner == owner) {
      const bool still_runs = former.is_running;
      stop(former, rig_.platform.counter(former.counter).odometer);
      former = {former.counter, std::nullopt, still_runs, former.written_in};
    }
  }
  Owned& entry = entry_of(seen.counter);
  const bool is_new_owner = entry.owner != owner;
  const std::optional<record::Entry> written_in = entry.written_in;
  entry = {seen.counter, owner, true};
  if (!owner) {
    return;
  }
  Account& own = state.accounts[*owner];
  const model::CounterView view = rig_.platform.counter(seen.counter);
  const model::Selector& programmed = view.selector;
  const bool is_news = is_new_owner || own.counter != seen.counter || own.programmed != programmed;
  own.counter = seen.counter;
  own.programmed = programmed;
  own.is_running = true;
  own.odometer_at_start = seen.odometer;
  if (is_news) {
    rig_.emit({seen.cycle, seen.cpu},
              record::Assigned{*owner, seen.counter, programmed, is_as_asked(own)});
  }
  if (written_in) {
    own.total_at_load = own.age_at_start - own.unseen;
    rig_.emit(seen.cpu, record::Armed{*owner, view.until_wrap, own.age_at_start - own.unseen,
                                      written_in == record::Entry::nmi});
  }
}

// A record may hold the counter of an event that asked for no snapshots and is not given them.
// Nor is a member that had them only through its group, once the leader is closed.
bool Ledger::uses_snapshots(EventIndex event) const {
  const Event& written = rig_.event(event);
  return rig_.facts(event).in_snapshot_group &&
         (demand_.state.wishes[event].leader == written.leader.value_or(event) ||
          (written.attributes.attr.sample_type & PERF_SAMPLE_READ) != 0);
}

void Ledger::note_reading(EventIndex event, const model::Observation& seen,
                          const Whereabouts& where) {
  Account& own = state.accounts[event];
  const std::uint64_t age_now = age_at(own, seen);
  const std::uint64_t total_now = age_now - own.unseen;
  const bool is_snapshot = seen.kind == Seen::pebs_snapshot;
  if (is_snapshot) {
    snapshots_.push_back(seen.counter);
    if (recorded_for_ && uses_snapshots(*recorded_for_)) {
      own.total_at_record = total_now;
    }
  } else if (where.entry != record::Entry::user_code) {
    own.read_by = where.activation;
    own.age_at_reading = age_now;
    own.total_at_reading = total_now;
    own.total_at_first_reading = own.total_at_first_reading.value_or(total_now);
    own.cycle_of_reading = seen.cycle;
  }
  rig_.emit(
      {seen.cycle, seen.cpu},
      record::Reading{event, seen.value, age_now, excess(total_now, own.zero.low),
                      is_snapshot ? recorded_for_ : std::nullopt, is_snapshot ? 0 : where.site});
}

void Ledger::note_write(EventIndex event, const model::Observation& seen,
                        const Whereabouts& where) {
  Account& own = state.accounts[event];
  const std::uint64_t age_now = age_at(own, seen);
  if (where.activation != 0 && own.read_by == where.activation) {
    own.unseen += age_now - own.age_at_reading;
    own.age_at_reading = age_now;
  }
  own.total_at_load = age_now - own.unseen;
  const bool in_nmi = where.entry == record::Entry::nmi;
  if (!in_nmi && where.activation != 0) {
    rig_.emit(seen.cpu, record::Withdrawn{event, where.since, false});
  }
  if (own.is_running) {
    rig_.emit(seen.cpu, record::Armed{event, model::kCounterMask + 1 - seen.value,
                                      age_now - own.unseen, in_nmi});
  }
}

void Ledger::note_period_end(EventIndex event, const model::Observation& seen,
                             const Whereabouts& where) {
  const perf_event_attr& attr = rig_.event(event).attributes.attr;
  const bool is_record = seen.kind == Seen::pebs_record;
  truths_.clear();
  if ((attr.sample_type & PERF_SAMPLE_READ) != 0) {
    for (const EventIndex member : demand_.group_of(event)) {
      const bool is_snapshot = is_record && rig_.facts(member).in_snapshot_group;
      const Account& own = account(member);
      // A snapshot is held to one number, which neither a metric nor an uncertain reset gives.
      if (is_snapshot && (own.metric || own.zero.low != own.zero.high)) {
        continue;
      }
      // Auto counter reload can take a value back before anything but a snapshot has read it.
      const bool may_go_back = rig_.facts(member).asks_for_reload && !is_snapshot;
      // A handler that has read a running counter may yet overwrite what that has counted since.
      const bool is_in_hand =
          !is_snapshot && where.entry == record::Entry::nmi && own.read_by == where.activation;
      const std::uint64_t at_risk = may_go_back
                                        ? excess(age(member) - own.unseen, own.total_at_load)
                                    : is_in_hand ? excess(age(member), own.age_at_reading)
                                                 : 0;
      truths_.push_back({member, excess(truth(member).low, at_risk)});
    }
  }
  const Placement& placement = demand_.state.placement;
  // A cycle with several occurrences steps past the wrap, where the period ended.
  const std::uint64_t past_wrap = is_record ? 0 : rig_.platform.counter(seen.counter).value;
  rig_.emit({seen.cycle, seen.cpu},
            record::PeriodEnded{event, is_record, is_record ? seen.value : 0,
                                age_at(account(event), seen) - account(event).unseen - past_wrap,
                                Placement::pid(placement.task_on(seen.cpu)),
                                Placement::pid(placement.previous_task_on(seen.cpu)), truths_});
}

void Ledger::note_reload(EventIndex event, const model::Observation& seen) {
  Account& own = state.accounts[event];
  if (seen.is_automatic) {
    // No record says that it happened, so all since the counter was last loaded is gone.
    // But a PEBS counter that has wrapped is still armed, and a record may yet tell of its period.
    if (rig_.facts(event).precise_level > 0 && !rig_.facts(event).in_snapshot_group) {
      const std::uint64_t period =
          excess(age_at(own, seen) - own.unseen - own.total_at_load, seen.detail);
      own.in_doubt += period;
      own.total_at_load += period;
    }
    own.unseen = age_at(own, seen) - own.total_at_load;
    // Allowance "reloaded".
    rig_.emit(seen.cpu, record::Withdrawn{event, seen.cycle, false});
    return;
  }
  const bool is_recorded =
      uses_snapshots(event) && std::ranges::find(snapshots_, seen.counter) != snapshots_.end();
  // A counter that stayed armed over a write has not wrapped since, whatever it holds.
  const std::uint64_t since_load = age_at(own, seen) - own.unseen - own.total_at_load;
  (is_recorded ? own.seen_past_wrap : own.unseen) += std::min(seen.detail, since_load);
  own.total_at_load = age_at(own, seen) - own.unseen;
}

void Ledger::observe(const model::Observation& seen, const Whereabouts& whereabouts) {
  const bool follows_record = std::exchange(was_record_, seen.kind == Seen::pebs_record);
  if (seen.kind == Seen::counter_started) {
    const Owned former = entry_of(seen.counter);
    start(seen);
    // A move to another counter is a restart, although the write came before the owner.
    if (const std::optional<EventIndex> owner = entry_of(seen.counter).owner;
        owner && owner != former.owner && former.written_in && whereabouts.activation != 0 &&
        account(*owner).overflows > 0) {
      rig_.emit(seen.cpu, record::Withdrawn{*owner, whereabouts.since, false});
    }
    follow_metrics(seen);
    return;
  }
  if (seen.kind == Seen::counter_stopped) {
    stop(entry_of(seen.counter), seen.odometer);
    follow_metrics(seen);
    return;
  }
  const bool has_counter = seen.kind <= Seen::pebs_skipped;
  const std::optional<EventIndex> owner = has_counter ? entry_of(seen.counter).owner : std::nullopt;
  if (seen.kind != Seen::counter_read && seen.kind != Seen::counter_written) {
    rig_.emit({seen.cycle, seen.cpu},
              record::Happened{seen.kind, owner, has_counter ? seen.counter : model::CounterId{},
                               seen.kind == Seen::pebs_record ? seen.detail : seen.value});
  }
  if (seen.kind == Seen::counter_written && !entry_of(seen.counter).is_running) {
    entry_of(seen.counter).written_in = whereabouts.entry;
  }
  if (seen.kind == Seen::pebs_record) {
    // Of the events that share a record, any that uses snapshots has them applied.
    if (!follows_record || !recorded_for_ || !uses_snapshots(*recorded_for_)) {
      recorded_for_ = owner;
    }
    snapshots_.clear();
  }
  if (!owner) {
    return;
  }
  switch (seen.kind) {
    case Seen::counter_read:
    case Seen::pebs_snapshot:
      note_reading(*owner, seen, whereabouts);
      break;
    case Seen::counter_written:
      note_write(*owner, seen, whereabouts);
      break;
    case Seen::overflow:
      ++state.accounts[*owner].overflows;
      // A counter that reloads itself has no interrupt. One that wrongly has none shows in its
      // count.
      if (seen.value == 0 && rig_.facts(*owner).is_sampling &&
          rig_.platform.counter(seen.counter).interrupts) {
        note_period_end(*owner, seen, whereabouts);
      }
      break;
    case Seen::pebs_trigger:
      ++state.accounts[*owner].triggers;
      break;
    case Seen::pebs_record:
      note_period_end(*owner, seen, whereabouts);
      break;
    case Seen::pebs_reload:
      note_reload(*owner, seen);
      break;
    default:
      break;
  }
}

}  // namespace pmusim
