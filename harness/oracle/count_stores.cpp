#include "harness/oracle/count_stores.h"

#include <algorithm>
#include <utility>

#include "harness/oracle/rings.h"

namespace pmusim {

void CountStores::begin_reset(EventIndex event, unsigned cpu) {
  if (CounterTruth* counter = ledger_.counter(event)) {
    counter->begin_reset();
  }
  resets_.push_back({event, cpu, machine_.now(), ledger_.total(event)});
  resetting_cpus_.insert(cpu);
}

void CountStores::note_new_member(EventIndex event) {
  for (const unsigned cpu : resetting_cpus_) {
    begin_reset(event, cpu);
  }
}

void CountStores::abandon() {
  resets_.clear();
  resetting_cpus_.clear();
  exchanged_.clear();
}

std::int64_t CountStores::take_exchanged(EventIndex event) {
  const auto node = exchanged_.extract(event);
  return node ? node.mapped() : 0;
}

void CountStores::apply(Reset& reset) {
  ledger_.reset(reset.event, reset.since, reset.total_before);
  machine_.emit(reset.cpu, record::WasReset{reset.event});
  reset.is_applied = true;
}

void CountStores::end_resets(unsigned cpu, const std::function<Reach(EventIndex)>& reach_of) {
  for (Reset& reset : resets_) {
    if (reset.cpu == cpu && reset.twin && resetting_cpus_.contains(*reset.twin)) {
      reset.cpu = *std::exchange(reset.twin, std::nullopt);
    } else if (reset.cpu == cpu && !reset.is_applied) {
      const Reach reach = reach_of(reset.event);
      if (reach == Reach::reached) {
        apply(reset);
      } else if (reach == Reach::was_leaving &&
                 machine_.allowances.apply(Allowance::reset_instant)) {
        // One that has left keeps its count, but has handed it to a parent that is being reset.
        ledger_.accounts[reset.event].zero.high = ledger_.total(reset.event).high;
      }
    }
  }
  std::erase_if(resets_, [&](const Reset& reset) { return reset.cpu == cpu; });
  resetting_cpus_.erase(cpu);
}

// With `inherit_stat`, two tasks that exchange events keep their own counts. The sum is judged at
// the next store or read.
bool CountStores::may_be_exchanged(EventIndex event, unsigned cpu) const {
  const TaskIndex previous = machine_.placement.previous_task_on(cpu);
  const TaskIndex next = machine_.placement.task_on(cpu);
  return machine_.attr(event).inherit_stat != 0 && previous != next &&
         machine_.events.relative_in(previous, event) && machine_.events.relative_in(next, event);
}

void CountStores::after_store(const WatchedStore& store) {
  const EventIndex event = store.event;
  // The call may have the event's own CPU clear the count.
  const bool is_in_ipi = store.location.entry == record::Entry::interrupt;
  const auto is_its_reset = [&](const Reset& each) {
    return each.event == event && (each.cpu == store.stamp.cpu) != is_in_ipi;
  };
  const auto reset = std::ranges::find_if(resets_, is_its_reset);
  const bool is_in_reset =
      reset != resets_.end() && (store.location.entry == record::Entry::system_call || is_in_ipi);
  if (is_in_reset && store.field == WatchedStore::Field::baseline) {
    // A value that re-arms the counter is sign-extended.
    reset->is_updating = store.after <= model::kCounterMask;
  }
  if (store.field != WatchedStore::Field::count) {
    return;
  }
  if (!machine_.facts(event).is_hardware()) {
    // Nothing says when the period of a software event ends.
    note_if_without_ring(machine_, store.stamp.cpu, event);
  }
  // A drain can update an event several times, and to 0, from its counter or from a snapshot.
  const bool is_drained =
      machine_.facts(event).precise_level > 0 || machine_.facts(event).in_snapshot_group;
  const bool is_update = is_in_reset && std::exchange(reset->is_updating, false) && is_drained;
  const bool is_reset =
      is_in_reset && store.after == 0 && !is_update && !may_be_exchanged(event, store.stamp.cpu);
  if (is_reset) {
    apply(*reset);
  }
  // Adding 0 to a count of 0 looks like its reset, so the real one may be yet to come.
  if (store.after == store.before) {
    return;
  }
  if (machine_.facts(event).is_sampling && !machine_.facts(event).is_hardware()) {
    machine_.emit(store.stamp, record::MayHaveOverflowed{event});
  }
  if (is_reset) {
    const unsigned taken = reset->cpu;
    resets_.erase(reset);
    // An IPI does not say whose call it serves.
    for (Reset& other : resets_) {
      other.twin = is_in_ipi && is_its_reset(other) ? taken : other.twin;
    }
  } else if (may_be_exchanged(event, store.stamp.cpu)) {
    exchanged_[event] += static_cast<std::int64_t>(store.after - store.before);
    return;
  }
  machine_.emit(store.stamp,
                record::CountStored{event, store.before, store.after,
                                    is_reset ? ledger_.truth(event) : truth_before_store_, is_reset,
                                    store.location.activation, store.location.site});
}

}  // namespace pmusim
