#include "harness/search/triage/mechanisms/snapshot_groups.h"

#include <numeric>

#include "harness/search/triage/failed_run.h"

namespace pmusim::causes {
namespace {

bool asks_for_snapshots(const Setup& setup, record::Event event) {
  const record::EventFacts& facts = setup.facts[event];
  return facts.in_snapshot_group && facts.precise_level > 0 && facts.is_sampling &&
         (setup.scenario.events[event].attributes.attr.sample_type & PERF_SAMPLE_READ) != 0;
}

}  // namespace

SnapshotGroups::SnapshotGroups(const Setup& setup)
    : setup_(setup), leaders_(setup.facts.size()), is_marked_(leaders_.size()) {
  std::iota(leaders_.begin(), leaders_.end(), 0);
}

// The mark is a flag of the leader's, which the first member that asks sets for good.
void SnapshotGroups::follow(const Item& item) {
  if (is_a<record::Opened>(item)) {
    const record::Event event = *item.event;
    leaders_[event] = written_leader_of(event);
    is_marked_[event] = false;
    if (asks_for_snapshots(setup_, event)) {
      is_marked_[leaders_[event]] = true;
    }
  } else if (is_a<record::Closing>(item)) {
    for (std::size_t member = 0; member < leaders_.size(); ++member) {
      leaders_[member] = leaders_[member] == item.event ? member : leaders_[member];
    }
  }
}

bool SnapshotGroups::is_orphan(record::Event event) const {
  return setup_.facts[event].in_snapshot_group && leaders_[event] != written_leader_of(event);
}

record::Event SnapshotGroups::written_leader_of(record::Event event) const {
  return setup_.scenario.events[event].leader.value_or(event);
}

}  // namespace pmusim::causes
