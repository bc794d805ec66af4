#pragma once

#include <cstdint>
#include <map>

#include "harness/search/triage/failed_run.h"
#include "harness/search/triage/mechanisms/snapshot_buffer.h"
#include "harness/search/triage/mechanisms/snapshot_groups.h"

namespace pmusim::causes {

enum class SnapshotHarm : std::uint8_t {
  none,
  unknown,  // the count went wrong in some other way
  of_stranger,
  in_predecessors_record,
  before_restart,
  before_rearming,
  applied_twice,
  out_of_order,
  missing,
  skid_lost,
  reset_unread,
  record_dropped,
  nested_update,
  nested_overflow,
};

// Replays what the driver did with the victim's counter and its snapshots, up to the violation.
// Each value that is applied tells whether the count is right, and the first wrong one is blamed.
class SnapshotHistory {
 public:
  explicit SnapshotHistory(const FailedRun& inquiry);

  SnapshotHarm harm() const { return harm_; }
  // Of the snapshot that was applied last, even if it happened to leave the count right.
  SnapshotHarm last_flaw() const { return last_flaw_; }
  // Of the harms that no value has shown yet, the one that would leave the count so.
  SnapshotHarm suspect(bool is_too_high) const;
  bool is_orphan(record::Event event) const { return groups_.is_orphan(event); }
  // What the victim's own records held past its wrap, of those that outlasted its leader.
  std::uint64_t recorded_as_orphan() const { return recorded_as_orphan_; }
  // Whether a record of its own lacked its snapshot, although it was a member by then.
  bool has_bare_record() const { return has_bare_record_; }
  bool was_stopped_since(std::size_t index) const { return last_stop_ > index; }
  // Of a handler that has read the victim inside a drain since that item.
  SnapshotHarm nested_harm_since(std::size_t index) const {
    return last_nested_read_ > index ? nested_harm_ : SnapshotHarm::none;
  }
  const SnapshotBuffer& buffer() const { return buffer_; }

 private:
  bool is_member() const { return groups_.is_member(victim_); }
  bool is_right(std::uint64_t count, std::uint64_t truth) const;
  std::uint64_t count_after(std::size_t index) const;

  void follow_calls(const Item& item);
  void follow_records(const Item& item, std::size_t index);
  void follow_victim(const Item& item, std::size_t index);
  void take_reading(const record::Reading& reading, std::size_t index);
  void take_baseline(const record::BaselineStored& store, std::size_t index);
  SnapshotHarm harm_inside_drain(const record::Reading& reading, const Item& item) const;
  void take_arming(std::size_t index);
  void take_snapshot(std::uint64_t value, std::size_t index);
  SnapshotHarm flaw_of(const WaitingRecord& applied) const;
  void judge(std::uint64_t count, std::uint64_t truth, SnapshotHarm flaw);
  void blame(SnapshotHarm harm);

  const FailedRun& inquiry_;
  record::Event victim_;
  SnapshotGroups groups_;
  SnapshotBuffer buffer_;

  std::map<std::size_t, std::uint64_t> reads_;  // for each call, the value that it has yet to apply
  std::map<std::size_t, bool> may_stop_;        // for each call
  bool is_step_a_read_ = false;

  std::uint64_t count_ = 0;
  std::uint64_t truth_at_store_ = 0;
  std::uint64_t doubt_ = 0;  // how much more the last reset may have cleared
  bool is_running_ = false;
  bool has_joined_late_ = false;
  bool has_bare_record_ = false;
  std::uint64_t recorded_as_orphan_ = 0;
  std::size_t last_read_ = 0;
  std::size_t last_nested_read_ = 0;
  std::size_t last_stop_ = 0;
  std::size_t last_reset_ = 0;
  std::size_t last_applied_ = 0;
  std::size_t last_rearming_ = 0;    // by a drain
  std::size_t own_record_call_ = 0;  // that has just applied a record of the victim's own

  SnapshotHarm harm_ = SnapshotHarm::none;
  SnapshotHarm last_flaw_ = SnapshotHarm::none;
  SnapshotHarm loss_ = SnapshotHarm::unknown;  // that would leave the count too low
  SnapshotHarm nested_harm_ = SnapshotHarm::none;
  bool was_reset_unread_ = false;
};

}  // namespace pmusim::causes
