#include "harness/oracle/watches.h"

#include <algorithm>
#include <utility>

namespace pmusim {

Watches::Watches(const Rig& rig, Ledger& ledger, Rings& rings)
    : rig_(rig), ledger_(ledger), rings_(rings) {}

void Watches::add(Address word, EventIndex event, Field field) {
  if (word != 0) {
    rig_.driver.image().watch(word);
    state.insert(std::ranges::lower_bound(state, word, {}, &Watch::word), {word, event, field});
  }
}

void Watches::forget(EventIndex event) {
  std::erase_if(state, [event](const Watch& watch) { return watch.event == event; });
}

void Watches::abandon() {
  pending_.reset();
  resets_.clear();
}

void Watches::expect_reset(EventIndex event, unsigned cpu) {
  ledger_.begin_reset(event);
  resets_.push_back({event, cpu, rig_.now(), ledger_.total(event)});
}

void Watches::apply(const Reset& reset) {
  ledger_.reset(reset.event, reset.since, reset.total_before);
  rig_.emit(reset.cpu, record::WasReset{reset.event});
}

void Watches::finish_resets(unsigned cpu, const std::function<bool(EventIndex)>& is_due) {
  std::erase_if(resets_, [&](const Reset& reset) {
    if (reset.cpu == cpu && !reset.is_applied && is_due(reset.event)) {
      apply(reset);
    }
    return reset.cpu == cpu;
  });
}

void Watches::before_store(Address word, unsigned cpu, const Whereabouts& whereabouts) {
  const auto watch = std::ranges::lower_bound(state, word, {}, &Watch::word);
  if (watch != state.end() && watch->word == word) {
    pending_ = {*watch, rig_.driver.load<std::uint64_t>(word),
                watch->field == Field::count ? ledger_.truth(watch->event) : record::Range{},
                record::Stamp{rig_.now(), cpu}, whereabouts};
  }
}

Watches::Reset* Watches::reset_under_way(const Pending& store) {
  const auto reset = std::ranges::find_if(resets_, [&](const Reset& expected) {
    return expected.event == store.watch.event && expected.cpu == store.stamp.cpu;
  });
  return reset != resets_.end() && store.whereabouts.entry == record::Entry::system_call ? &*reset
                                                                                         : nullptr;
}

void Watches::finish_count(const Pending& store, std::uint64_t after) {
  const EventIndex event = store.watch.event;
  Reset* reset = reset_under_way(store);
  // A drain can update an event several times, and to 0, from its counter or from a snapshot.
  const bool is_drained =
      rig_.facts(event).precise_level > 0 || rig_.facts(event).in_snapshot_group;
  const bool is_update = reset != nullptr && std::exchange(reset->is_updating, false) && is_drained;
  const bool is_reset = reset != nullptr && after == 0 && !is_update;
  if (is_reset) {
    apply(*reset);
    reset->is_applied = true;
  }
  // Adding 0 to a count of 0 looks like its reset, which may thus be yet to come.
  if (after == store.before) {
    return;
  }
  if (is_reset) {
    std::erase_if(resets_, [&](const Reset& each) {
      return each.event == event && each.cpu == store.stamp.cpu;
    });
  }
  ledger_.state.accounts[event].count = after;
  rig_.emit(
      store.stamp,
      record::CountStored{event, store.before, after, is_reset ? ledger_.truth(event) : store.truth,
                          is_reset, store.whereabouts.activation, store.whereabouts.site});
}

void Watches::finish_store() {
  const Pending store = *pending_;
  pending_.reset();
  std::uint64_t after = store.before;
  rig_.driver.read(store.watch.word, &after, sizeof(after));
  if (Reset* reset = reset_under_way(store);
      reset != nullptr && store.watch.field == Field::baseline) {
    // A value that re-arms the counter is sign-extended.
    reset->is_updating = after <= model::kCounterMask;
  }
  if (after == store.before && store.watch.field != Field::count) {
    return;
  }
  const EventIndex event = store.watch.event;
  switch (store.watch.field) {
    case Field::count:
      finish_count(store, after);
      break;
    case Field::baseline:
      rig_.emit(store.stamp, record::BaselineStored{event, after, store.whereabouts.activation});
      break;
    case Field::lost:
      rings_.note_loss(event, store.stamp.cpu, after - store.before);
      break;
    case Field::head:
      rig_.emit(store.stamp,
                record::HeadStored{event, store.before, after, store.whereabouts.site});
      rings_.note_head(event, store.stamp.cpu, after);
      break;
  }
}

}  // namespace pmusim
