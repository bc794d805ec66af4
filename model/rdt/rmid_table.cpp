#include "model/rdt/rmid_table.h"

#include <algorithm>

#include "model/core/bits.h"
#include "model/core/pace.h"

namespace pmusim::model::rdt {
namespace {

constexpr std::uint8_t event_bit(Event event) {
  return bit(static_cast<unsigned>(event));
}

}  // namespace

RmidTable::RmidTable(const Environment& environment, unsigned cpus) : environment_(&environment) {
  const unsigned threads = environment.profile->threads_per_l3;
  for (unsigned first = 0; first < cpus; first += threads) {
    entries_.push_back({.id = {first / threads, 0},
                        .holders = static_cast<std::uint16_t>(std::min(threads, cpus - first)),
                        .tracked = true});
  }
}

std::size_t RmidTable::position(DomainRmid id) const {
  const auto is_before = [id](const Entry& entry) { return entry.id < id; };
  return std::partition_point(entries_.begin(), entries_.end(), is_before) - entries_.begin();
}

const RmidTable::Entry* RmidTable::find(DomainRmid id) const {
  const std::size_t found = position(id);
  return found < entries_.size() && entries_[found].id == id ? &entries_[found] : nullptr;
}

unsigned RmidTable::pool_size() const {
  return environment_->profile->vendor == Vendor::amd ? environment_->choices.mbm_tracked_rmids : 0;
}

void RmidTable::load(DomainRmid id, Cycle now) {
  if (find(id) == nullptr) {
    entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(position(id)), {.id = id});
  }
  Entry& entry = entries_[position(id)];
  entry.occupancy = level(entry, now);
  ++entry.holders;
  if (!entry.tracked && pool_size() != 0) {
    make_room(id.domain);
    entry.restarted = true;
    entry.at_restart = entry.traffic;
    entry.unread = event_bit(Event::total) | event_bit(Event::local);
  }
  entry.tracked = true;
}

// An RMID that is loaded always stays tracked, even if the pool is too small for that.
void RmidTable::make_room(unsigned domain) {
  std::vector<Entry*> idle;
  std::size_t tracked = 0;
  for (Entry& entry : entries_) {
    if (entry.id.domain == domain && entry.tracked) {
      ++tracked;
      if (entry.holders == 0) {
        idle.push_back(&entry);
      }
    }
  }
  std::sort(idle.begin(), idle.end(),
            [](const Entry* left, const Entry* right) { return left->release < right->release; });
  for (std::size_t evicted = 0; evicted < idle.size() && tracked - evicted >= pool_size();
       ++evicted) {
    idle[evicted]->tracked = false;
  }
}

void RmidTable::unload(DomainRmid id, Cycle now) {
  Entry& entry = entries_[position(id)];
  --entry.holders;
  entry.draining_since = now;
  entry.release = ++releases_;
}

void RmidTable::charge(DomainRmid id, const Traffic& traffic) {
  Entry& entry = entries_[position(id)];
  entry.traffic += traffic;
  entry.occupancy += std::min(traffic.filled, environment_->profile->l3_bytes - entry.occupancy);
}

void RmidTable::restart_drains(Cycle now) {
  for (Entry& entry : entries_) {
    entry.occupancy = level(entry, now);
    entry.draining_since = now;
  }
}

std::uint64_t RmidTable::level(const Entry& entry, Cycle now) const {
  if (entry.holders != 0) {
    return entry.occupancy;
  }
  const Choices& choices = environment_->choices;
  const Wide drained =
      Wide{now - entry.draining_since} * choices.occupancy_drain / choices.frequency_hz;
  return entry.occupancy - std::min<Wide>(drained, entry.occupancy);
}

Traffic RmidTable::traffic(DomainRmid id) const {
  const Entry* entry = find(id);
  return entry != nullptr ? entry->traffic : Traffic{};
}

std::uint64_t RmidTable::occupancy(DomainRmid id, Cycle now) const {
  const Entry* entry = find(id);
  return entry != nullptr ? level(*entry, now) : 0;
}

std::optional<std::uint64_t> RmidTable::units(DomainRmid id, Event event,
                                              std::uint64_t bytes_per_unit) const {
  const Entry* found = find(id);
  const Entry entry = found != nullptr ? *found : Entry{};
  if ((pool_size() != 0 && !entry.tracked) || (entry.unread & event_bit(event)) != 0) {
    return std::nullopt;
  }
  const std::uint64_t bytes = entry.traffic.of(event) - entry.at_restart.of(event);
  return (entry.restarted ? 0 : environment_->choices.mbm_start) + bytes / bytes_per_unit;
}

void RmidTable::note_read(DomainRmid id, Event event) {
  if (find(id) != nullptr) {
    entries_[position(id)].unread &= ~event_bit(event);
  }
}

}  // namespace pmusim::model::rdt
