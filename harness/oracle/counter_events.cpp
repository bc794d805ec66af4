#include "harness/oracle/counter_events.h"

#include <algorithm>
#include <utility>

#include "harness/oracle/rings.h"
#include "model/core/selector.h"

namespace pmusim {
namespace {

using Seen = model::Observation::Kind;

bool is_as_asked(const MachineView& machine, const model::Selector& asked,
                 const model::Selector& programmed) {
  // "Fewer than N in this cycle" is how older cores count cycles with PEBS.
  const bool counts_every_cycle = model::is_cycle_signal(machine.setup.profile, asked.signal) &&
                                  programmed.invert && programmed.count_mask > 1 &&
                                  programmed.user == asked.user &&
                                  programmed.kernel == asked.kernel;
  return programmed == asked ||
         (counts_every_cycle && machine.allowances.apply(Allowance::cycles_by_mask));
}

// The model gives a load the least latency that the hardware's coarser filter lets through.
bool is_filtered_out(const perf_event_attr& attr, std::uint64_t ip) {
  const bool is_in_kernel = ip >> 63 != 0;
  return (is_in_kernel ? attr.exclude_kernel : attr.exclude_user) != 0 ||
         attr.config1 % model::kIbsLatencyStep != 0;
}

}  // namespace

std::uint64_t CounterEvents::in_doubt(EventIndex event) const {
  return ledger_.total(event).high - ledger_.toward_periods(event);
}

void CounterEvents::start(const CounterStart& start, const model::Observation& seen,
                          const CodeLocation& where) {
  const EventIndex event = start.event;
  CounterTruth& truth = ledger_.as<CounterTruth>(event);
  const model::CounterView counter = machine_.counter(seen.counter);
  truth.start(seen);
  if (std::exchange(truth.programmed, counter.selector) != counter.selector || start.is_new_owner) {
    const model::Selector asked = machine_.events[event].asked.value_or(counter.selector);
    machine_.emit({seen.cycle, seen.cpu},
                  record::Assigned{event, seen.counter, counter.selector,
                                   is_as_asked(machine_, asked, counter.selector)});
  }
  if (!start.written_in) {
    return;
  }
  truth.note_load(seen, counter.value);
  machine_.emit(seen.cpu, record::Armed{event, counter.until_wrap, truth.total_at(seen),
                                        start.written_in == record::Entry::nmi, in_doubt(event)});
  // A move to another counter is a restart, although the write came before the event had it.
  if (start.is_new_owner && where.activation != 0 && machine_.events[event].overflows > 0) {
    machine_.emit(seen.cpu, record::Withdrawn{event, where.since, false});
  }
}

// A record may hold the counter of an event that asked for no snapshots and is not given them.
// Nor is a member that had them only through its group, once the leader is closed.
bool CounterEvents::uses_snapshots(EventIndex event) const {
  const record::EventFacts& facts = machine_.facts(event);
  const EventIndex leader = machine_.events[event].leader;
  // A member of a weak group may have been opened by itself.
  return (facts.in_snapshot_group || (facts.asks_for_snapshots && leader == event)) &&
         (leader == machine_.event(event).leader.value_or(event) ||
          (machine_.attr(event).sample_type & PERF_SAMPLE_READ) != 0);
}

// A group need not have them while no member asks. One that is being closed may have left already.
bool CounterEvents::surely_uses_snapshots(EventIndex event) const {
  const auto is_open = [this](EventIndex each) {
    return machine_.events[machine_.events.root_of(each)].is_open();
  };
  const EventIndex leader = machine_.events[event].leader;
  return uses_snapshots(event) && (leader == event || is_open(leader)) &&
         std::ranges::any_of(machine_.events.group_of(event), [&](EventIndex member) {
           return machine_.facts(member).asks_for_snapshots && (member == event || is_open(member));
         });
}

void CounterEvents::note_reading(EventIndex event, const model::Observation& seen,
                                 const CodeLocation& where) {
  CounterTruth& truth = ledger_.as<CounterTruth>(event);
  const bool is_snapshot = seen.kind == Seen::pebs_snapshot;
  if (is_snapshot) {
    snapshots_.push_back(seen.counter);
    if (recorded_for_ && uses_snapshots(*recorded_for_)) {
      truth.note_snapshot(seen,
                          machine_.events[*recorded_for_].leader == machine_.events[event].leader);
    }
  } else if (where.entry != record::Entry::user_code) {
    truth.note_read(seen, where);
  }
  machine_.emit(
      {seen.cycle, seen.cpu},
      record::Reading{event, seen.value, truth.age_at(seen),
                      excess(truth.total_at(seen), ledger_.accounts[event].zero.low),
                      is_snapshot ? recorded_for_ : std::nullopt, is_snapshot ? 0 : where.site});
}

void CounterEvents::note_write(EventIndex event, const model::Observation& seen,
                               const CodeLocation& where) {
  CounterTruth& truth = ledger_.as<CounterTruth>(event);
  truth.note_write(ledger_.of(event), seen, where);
  const bool in_nmi = where.entry == record::Entry::nmi;
  if (!in_nmi && where.activation != 0) {
    machine_.emit(seen.cpu, record::Withdrawn{event, where.since, false});
  }
  if (machine_.events[event].is_running) {
    machine_.emit(seen.cpu, record::Armed{event, model::kCounterMask + 1 - seen.value,
                                          truth.total_at(seen), in_nmi, in_doubt(event)});
  }
}

void CounterEvents::note_reload(EventIndex event, const model::Observation& seen) {
  CounterTruth& truth = ledger_.as<CounterTruth>(event);
  if (seen.is_automatic) {
    const record::EventFacts& facts = machine_.facts(event);
    truth.note_auto_reload(ledger_.of(event), seen,
                           facts.precise_level > 0 && !facts.in_snapshot_group);
    if (machine_.allowances.apply(Allowance::reloaded)) {
      machine_.emit(seen.cpu, record::Withdrawn{event, seen.cycle, false, true});
    }
  } else {
    truth.note_pebs_reload(
        ledger_.of(event), seen,
        surely_uses_snapshots(event) && std::ranges::count(snapshots_, seen.counter) != 0);
  }
}

// What a sample may give as the value of this member of its group.
void CounterEvents::add_group_truth(EventIndex member, bool is_record, const CodeLocation& where) {
  const record::EventFacts& facts = machine_.facts(member);
  const CounterTruth* counter = ledger_.counter(member);
  if (machine_.events[member].metric && machine_.allowances.apply(Allowance::metric_rounding)) {
    return;  // its rounding grows with all the slots until it is read
  }
  std::uint64_t at_risk = 0;
  if (is_record && facts.in_snapshot_group) {
    // The count that goes with a snapshot is not known after an uncertain reset.
    const record::Range& zero = ledger_.accounts[member].zero;
    if (zero.low != zero.high && machine_.allowances.apply(Allowance::reset_instant)) {
      return;
    }
  } else if (facts.asks_for_reload && machine_.allowances.apply(Allowance::reload_overwrites)) {
    // Auto counter reload can take a value back before anything but a snapshot has read it.
    at_risk = counter != nullptr ? counter->since_load(ledger_.of(member)) : ledger_.age(member);
  } else if (counter != nullptr && facts.is_ibs() &&
             machine_.allowances.apply(Allowance::ibs_lag)) {
    at_risk = counter->since_load(ledger_.of(member));
  } else if (counter != nullptr && where.entry == record::Entry::nmi) {
    // A handler that has read a running counter may yet overwrite what that has counted since.
    at_risk = counter->since_read_by(ledger_.of(member), where.activation);
    at_risk = at_risk > 0 && machine_.allowances.apply(Allowance::read_then_write) ? at_risk : 0;
  }
  if (counter != nullptr && facts.precise_level > 0 && !(is_record && facts.in_snapshot_group)) {
    // Its record's reload is yet to be entered, or yet to come.
    const std::uint64_t past_wrap = counter->past_wrap(ledger_.of(member));
    at_risk +=
        past_wrap > 0 && machine_.allowances.apply(Allowance::pebs_overwrites) ? past_wrap : 0;
  }
  const record::Range truth = ledger_.truth(member);
  std::uint64_t low = excess(truth.low, at_risk);
  const std::uint64_t at_last_record =
      counter != nullptr ? excess(counter->total_at_own_snapshot(),
                                  ledger_.accounts[member].zero.high + counter->in_doubt())
                         : 0;
  // A member that a REFRESH has stopped is in no record, and has yet to be disabled and read.
  if (is_record && facts.in_snapshot_group && at_last_record < low &&
      ledger_.of(member).wanted[member].has_limit && !machine_.events[member].is_running &&
      machine_.allowances.apply(Allowance::snapshot_lag)) {
    low = at_last_record;
  }
  group_truths_.push_back({member, {low, truth.high}, std::min(low, at_last_record)});
}

void CounterEvents::note_period_end(EventIndex event, const model::Observation& seen,
                                    const CodeLocation& where) {
  const bool is_record = seen.kind == Seen::pebs_record;
  note_if_without_ring(machine_, seen.cpu, event);
  group_truths_.clear();
  if ((machine_.attr(event).sample_type & PERF_SAMPLE_READ) != 0) {
    for (const EventIndex member : machine_.events.group_of(event)) {
      add_group_truth(member, is_record, where);
    }
  }
  // A cycle with several occurrences steps past the wrap, where the period ended.
  const std::uint64_t past_wrap = is_record ? 0 : machine_.counter(seen.counter).value;
  record::PeriodEnded ended{
      event,
      is_record,
      is_record ? seen.value : seen.detail,
      ledger_.as<CounterTruth>(event).total_at(seen) - past_wrap,
      Placement::pid(machine_.placement.task_on(seen.cpu)),
      Placement::pid(machine_.placement.previous_task_on(seen.cpu)),
      group_truths_,
      branches_.due_for(event, seen.cpu),
      machine_.facts(event).is_ibs() &&
          is_filtered_out(machine_.events.encoded(event).attributes.attr, seen.detail),
      machine_.placement.guest(seen.cpu).is_running && machine_.attr(event).exclude_guest == 0};
  ended.nanoseconds = machine_.setup.nanoseconds(seen.cycle);
  // A plain overflow where branches are due means that the driver has failed to arm BRS.
  ended.is_early = machine_.facts(event).uses_brs &&
                   seen.value < machine_.branches(seen.cpu).depth &&
                   (seen.kind != Seen::overflow || ended.branches.empty());
  if (machine_.facts(event).uses_brs && seen.detail != 0) {
    ended.branches = {};  // later ones were taken in the same cycle
  }
  // A member's sample has its own times where a read has its leader's, and a child's has its own.
  if (!group_truths_.empty() && where.activation == 0 && machine_.events[event].leader == event &&
      machine_.attr(event).inherit == 0) {
    ended.time_enabled = ledger_.of(event).wanted.time_enabled(event);
    ended.time_running = ledger_.of(event).wanted.time_running(event);
  }
  machine_.emit({seen.cycle, seen.cpu}, ended);
}

void CounterEvents::observe(const model::Observation& seen, std::optional<EventIndex> owner,
                            const CodeLocation& where) {
  const bool is_record = seen.kind == Seen::pebs_record;
  const bool follows_record = std::exchange(was_record_, is_record);
  if (seen.kind > Seen::counter_written) {
    machine_.emit(
        {seen.cycle, seen.cpu},
        record::Happened{seen.kind, owner, has_counter(seen) ? seen.counter : model::CounterId{},
                         is_record ? seen.detail : seen.value});
  }
  if (is_record) {
    // Of the events that share a record, any that uses snapshots has them applied.
    if (!follows_record || !recorded_for_ || !uses_snapshots(*recorded_for_)) {
      recorded_for_ = owner;
    }
    snapshots_.clear();
  }
  if (!owner) {
    return;
  }
  if (seen.kind == Seen::counter_read || seen.kind == Seen::pebs_snapshot) {
    note_reading(*owner, seen, where);
  } else if (seen.kind == Seen::counter_written) {
    note_write(*owner, seen, where);
  } else if (seen.kind == Seen::pebs_reload) {
    note_reload(*owner, seen);
  } else if (seen.kind == Seen::overflow && seen.detail != 0 && !machine_.facts(*owner).is_ibs()) {
    return;  // its period ends when BRS lets the PMI go
  } else if (is_record || seen.kind == Seen::branches_sampled ||
             (seen.kind == Seen::overflow && seen.value == 0 &&
              machine_.facts(*owner).is_sampling && machine_.counter(seen.counter).interrupts)) {
    // A counter that reloads itself has no interrupt. One that wrongly has none shows in its count.
    note_period_end(*owner, seen, where);
  } else if (seen.kind == Seen::overflow && seen.value != 0) {
    // It has armed PEBS. Another's record can now collide with it, and only a ring hears of that.
    note_if_without_ring(machine_, seen.cpu, *owner);
  }
}

}  // namespace pmusim
