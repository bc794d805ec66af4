#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "harness/causes/inquiry.h"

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
};

// Replays what the driver did with the victim's counter and its snapshots, up to the violation.
// Each value that is applied tells whether the count is right, and the first wrong one is blamed.
class SnapshotHistory {
 public:
  explicit SnapshotHistory(const Inquiry& inquiry);

  SnapshotHarm harm() const { return harm_; }
  // Of the snapshot that was applied last, even if it happened to leave the count right.
  SnapshotHarm last_flaw() const { return last_flaw_; }
  // Of the harms that no value has shown yet, the one that would leave the count so.
  SnapshotHarm suspect(bool is_too_high) const;
  bool is_orphan(record::Event event) const;
  // What the victim's own records have held past its wrap since its leader was closed.
  std::uint64_t recorded_as_orphan() const { return recorded_as_orphan_; }
  bool was_stopped_since(std::size_t index) const { return last_stop_ > index; }

  bool was_read_inside_drain_since(std::size_t index) const { return last_nested_read_ > index; }
  // Whether a record of the victim's own from before that item has yet to be applied.
  bool has_unapplied_record(std::size_t before) const;

 private:
  struct Waiting {
    std::size_t index = 0;
    unsigned cpu = 0;
    unsigned members = 0;  // how many of the events that it serves are in snapshot groups
    std::vector<record::Event> served;
    bool is_own = false;
    bool asks_for_pmi = false;
    const record::Reading* snapshot = nullptr;  // of the victim
    bool is_applied = false;
  };

  bool is_member(record::Event event) const { return is_marked_[leaders_[event]]; }
  std::uint64_t count_after(std::size_t index) const;

  void follow_groups(const Item& item);
  void follow_buffer(const Item& item, std::size_t index);
  void follow_victim(const Item& item, std::size_t index);
  void take_reading(const record::Reading& reading, std::size_t index);
  void take_baseline(const record::BaselineStored& store, std::size_t index);
  bool is_inside_drain(const record::Reading& reading, const Item& item) const;
  bool goes_to_successor(std::size_t index) const;
  void take_arming(std::size_t index);
  void take_snapshot(std::uint64_t value, std::size_t index);
  SnapshotHarm flaw_of(const Waiting& applied) const;
  void judge(std::uint64_t count, std::uint64_t truth, SnapshotHarm flaw);
  void blame(SnapshotHarm harm);

  const Inquiry& inquiry_;
  record::Event victim_;
  std::vector<record::Event> leaders_;
  std::vector<bool> is_marked_;  // as the leader of a snapshot group

  std::vector<Waiting> waiting_;                // the PEBS records
  bool is_assisting_ = false;                   // the last of them is being written
  std::map<std::size_t, std::size_t> drains_;   // for each call, the last item that shows a drain
  std::map<std::size_t, std::uint64_t> reads_;  // for each call, the value that it has yet to apply
  std::map<std::size_t, bool> may_stop_;        // for each call
  bool is_step_a_read_ = false;

  std::uint64_t count_ = 0;
  std::uint64_t truth_at_store_ = 0;
  bool is_running_ = false;
  bool has_joined_late_ = false;
  std::uint64_t recorded_as_orphan_ = 0;
  std::size_t last_read_ = 0;
  std::size_t last_nested_read_ = 0;
  std::size_t last_stop_ = 0;
  std::size_t last_rearming_ = 0;    // by a drain
  std::size_t own_record_call_ = 0;  // that has just applied a record of the victim's own

  SnapshotHarm harm_ = SnapshotHarm::none;
  SnapshotHarm last_flaw_ = SnapshotHarm::none;
  SnapshotHarm loss_ = SnapshotHarm::unknown;  // that would leave the count too low
  bool was_reset_unread_ = false;
};

}  // namespace pmusim::causes
