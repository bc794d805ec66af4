// With topdown slots in a snapshot group, a handler that has drained passes over two counters.
#include <algorithm>

#include "harness/machine/events/counter_owners.h"
#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

bool has_slots_with_snapshots(const FailedRun& inquiry) {
  return std::ranges::any_of(inquiry.between(0, inquiry.at), [&](const Item& item) {
    const auto* assigned = item.as<record::Assigned>();
    return assigned != nullptr && assigned->counter.index == kSlotsCounter &&
           inquiry.setup.facts[assigned->event].in_snapshot_group;
  });
}

// Whether the victim overflowed there, and the next NMI had a record's PMI to serve but left it.
bool is_passed_over_after_drain(const FailedRun& inquiry) {
  using Kind = model::Observation::Kind;
  bool is_unserved = false;
  bool will_drain = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (inquiry.is_victims(item) && item.is(Kind::overflow)) {
      const record::Happened& overflow = *item.as<record::Happened>();
      is_unserved =
          overflow.value == 0 && (overflow.counter.index == 4 || overflow.counter.index == 5);
    } else if (inquiry.is_victims(item) && is_counter_read(item)) {
      is_unserved = is_unserved && inquiry.call_of(item).entry != record::Entry::nmi;
    } else if (inquiry.is_victims(item) && is_a<record::Armed>(item)) {
      is_unserved = false;
    } else if (item.is(Kind::pebs_threshold)) {
      will_drain = true;
    } else if (is_a<record::Left>(item) && inquiry.call_of(item).entry == record::Entry::nmi) {
      if (is_unserved && will_drain) {
        return true;
      }
      will_drain = false;
    }
  }
  return false;
}

}  // namespace

std::optional<Cause> cause_in_metrics_mask(const FailedRun& inquiry) {
  const bool may_follow = shows_no_arming(inquiry) || inquiry.violation.check == Check::no_lost ||
                          lacks_whole_wraps(inquiry);
  if (!inquiry.victim || !may_follow || !has_slots_with_snapshots(inquiry) ||
      !is_passed_over_after_drain(inquiry)) {
    return std::nullopt;
  }
  return Cause{"passes over counter 4 or 5", "", {"a drain beside slots with snapshots"}};
}

}  // namespace pmusim::causes
