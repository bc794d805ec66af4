#pragma once

#include <vector>

#include "harness/search/triage/timeline.h"

namespace pmusim::causes {

// Which events the driver takes for members of a group with counter snapshots, as the run goes on.
class SnapshotGroups {
 public:
  explicit SnapshotGroups(const Setup& setup);

  void follow(const Item& item);

  bool is_member(record::Event event) const { return is_marked_[leaders_[event]]; }
  bool is_orphan(record::Event event) const;

 private:
  record::Event written_leader_of(record::Event event) const;

  const Setup& setup_;
  std::vector<record::Event> leaders_;
  std::vector<bool> is_marked_;  // as the leader of a snapshot group
};

}  // namespace pmusim::causes
