#include "harness/search/triage/mechanisms/snapshot_buffer.h"

#include <algorithm>
#include <utility>

namespace pmusim::causes {

void SnapshotBuffer::follow(std::size_t index, const SnapshotGroups& groups) {
  const Item& item = inquiry_.item(index);
  if (item.is(model::Observation::Kind::pebs_record) && item.event) {
    add_served(index, groups);
  } else if (const auto* reading = item.as<record::Reading>()) {
    if (is_assisting_ && reading->in_record_of && item.event == inquiry_.victim) {
      waiting_.back().snapshot = reading;
    }
  } else if (item.is(model::Observation::Kind::pebs_reload)) {
    is_assisting_ = false;
  } else if (item.is(model::Observation::Kind::pebs_threshold) && !waiting_.empty()) {
    waiting_.back().asks_for_pmi = true;
  } else if (is_a<record::Opened>(item)) {
    disown(*item.event);
  } else if (is_a<record::Sampled>(item) && inquiry_.setup.facts[*item.event].precise_level > 0) {
    note_drain(index);
  } else if (is_a<record::Left>(item)) {
    finish_drain(item);
  }
}

void SnapshotBuffer::add_served(std::size_t index, const SnapshotGroups& groups) {
  const Item& item = inquiry_.item(index);
  if (!std::exchange(is_assisting_, true)) {
    waiting_.push_back({.index = index, .cpu = item.as<record::Happened>()->counter.instance});
  }
  WaitingRecord& written = waiting_.back();
  written.served.push_back(*item.event);
  written.members += groups.is_member(*item.event) ? 1 : 0;
  written.is_own = written.is_own || item.event == inquiry_.victim;
}

// What an event left in the buffer when it was last open is another event's.
void SnapshotBuffer::disown(record::Event event) {
  for (WaitingRecord& each : waiting_) {
    std::erase(each.served, event);
    if (event == inquiry_.victim) {
      each.is_own = false;
      each.snapshot = nullptr;
    }
  }
}

void SnapshotBuffer::finish_drain(const Item& left) {
  if (const auto drain = drains_.extract(left.call)) {
    std::erase_if(waiting_, [&](const WaitingRecord& each) {
      return each.index < drain.mapped() && each.cpu == inquiry_.call_of(left).cpu;
    });
  }
}

bool SnapshotBuffer::has_unapplied_record(std::size_t before) const {
  return std::ranges::any_of(waiting_, [&](const WaitingRecord& each) {
    return each.is_own && each.snapshot != nullptr && !each.is_applied && each.index < before;
  });
}

bool SnapshotBuffer::goes_to_successor(std::size_t index) const {
  const Items rest = inquiry_.timeline.items().subspan(index);
  const auto sample = std::ranges::find_if(rest, is_a<record::Sampled>);
  return sample != rest.end() && std::ranges::none_of(waiting_, [&](const WaitingRecord& each) {
           return std::ranges::count(each.served, *sample->event) != 0;
         });
}

}  // namespace pmusim::causes
