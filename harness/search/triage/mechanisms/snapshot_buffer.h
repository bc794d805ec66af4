#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "harness/search/triage/failed_run.h"
#include "harness/search/triage/mechanisms/snapshot_groups.h"

namespace pmusim::causes {

struct WaitingRecord {
  std::size_t index = 0;
  unsigned cpu = 0;
  unsigned members = 0;  // how many of the events that it serves are in snapshot groups
  std::vector<record::Event> served;
  bool is_own = false;  // it serves the victim
  bool asks_for_pmi = false;
  const record::Reading* snapshot = nullptr;  // of the victim
  bool is_applied = false;

  bool lacks_own_snapshot() const { return is_own && snapshot == nullptr; }
};

// The PEBS records that wait, and what they hold of the victim, as the run goes on. A record waits
// until the call that drains it returns.
class SnapshotBuffer {
 public:
  explicit SnapshotBuffer(const FailedRun& inquiry) : inquiry_(inquiry) {}

  void follow(std::size_t index, const SnapshotGroups& groups);
  // That item shows that its call drains.
  void note_drain(std::size_t index) { drains_[inquiry_.item(index).call] = index; }

  std::span<WaitingRecord> records() { return waiting_; }
  std::span<const WaitingRecord> records() const { return waiting_; }
  // The record that an assist is writing, or null.
  const WaitingRecord* unfinished() const { return is_assisting_ ? &waiting_.back() : nullptr; }
  bool is_drained_by(std::size_t call) const { return drains_.contains(call); }
  // Whether a record of the victim's own from before that item has yet to be applied.
  bool has_unapplied_record(std::size_t before) const;
  // Whether the record that is being applied there gives a sample of an event with none waiting.
  bool goes_to_successor(std::size_t index) const;

 private:
  void add_served(std::size_t index, const SnapshotGroups& groups);
  void disown(record::Event event);
  void finish_drain(const Item& left);

  const FailedRun& inquiry_;
  std::vector<WaitingRecord> waiting_;
  bool is_assisting_ = false;
  std::map<std::size_t, std::size_t> drains_;  // for each call, the last item that shows a drain
};

}  // namespace pmusim::causes
