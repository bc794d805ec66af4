#include "harness/machine/events/watches.h"

#include <algorithm>

#include "harness/machine/machine.h"

namespace pmusim {

void Watches::add(Address word, EventIndex event, WatchedStore::Field field) {
  if (word != 0) {
    machine_.driver.image().watch(word);
    watches_.insert(std::ranges::lower_bound(watches_, word, {}, &Watch::word),
                    {word, event, field});
  }
}

void Watches::add_like_root(EventIndex copy) {
  const EventIndex root = machine_.events.root_of(copy);
  State like;
  std::ranges::copy_if(watches_, std::back_inserter(like), [root](const Watch& watch) {
    return watch.event == root && watch.field <= WatchedStore::Field::baseline;
  });
  for (const Watch& watch : like) {
    add(watch.word - machine_.events[root].handle + machine_.events[copy].handle, copy,
        watch.field);
  }
}

void Watches::forget(EventIndex event, std::optional<WatchedStore::Field> only) {
  std::erase_if(watches_, [&](const Watch& watch) {
    return watch.event == event && only.value_or(watch.field) == watch.field;
  });
}

void Watches::before_store(Address word, unsigned cpu, const CodeLocation& location) {
  const auto watch = std::ranges::lower_bound(watches_, word, {}, &Watch::word);
  if (watch == watches_.end() || watch->word != word) {
    return;
  }
  const auto before = machine_.driver.load<std::uint64_t>(word);
  pending_ = {watch->event, watch->field, before, before, {machine_.now(), cpu}, location};
  pending_word_ = word;
  if (watch->field == WatchedStore::Field::count) {
    machine_.listener->count_will_be_stored(watch->event);
  }
}

void Watches::finish_store() {
  WatchedStore store = *pending_;
  pending_.reset();
  machine_.driver.read(pending_word_, &store.after, sizeof(store.after));
  // Whoever hears of the store may look at the table, as the exports do.
  if (store.field == WatchedStore::Field::count && store.after != store.before) {
    machine_.events[store.event].count = store.after;
  }
  machine_.listener->stored(store);
  if (store.after == store.before) {
    return;
  }
  switch (store.field) {
    case WatchedStore::Field::count:
      break;
    case WatchedStore::Field::baseline:
      machine_.emit(store.stamp,
                    record::BaselineStored{store.event, store.after, store.location.activation});
      break;
    case WatchedStore::Field::lost:
      machine_.rings.note_full_ring(store.event, store.stamp.cpu, store.after - store.before);
      break;
    case WatchedStore::Field::head:
      machine_.emit(store.stamp, record::HeadStored{store.event, store.before, store.after,
                                                    store.location.site});
      machine_.rings.note_head(store.event, store.stamp.cpu, store.after);
      break;
  }
}

}  // namespace pmusim
