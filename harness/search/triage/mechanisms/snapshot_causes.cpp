// A PEBS record can hold the values of other counters, which the driver applies whenever it drains.
// Each way in which they then no longer fit is one cause, wherever the wrong count shows.
#include <algorithm>
#include <set>

#include "harness/search/triage/mechanisms/mechanisms.h"
#include "harness/search/triage/mechanisms/snapshot_history.h"

namespace pmusim::causes {
namespace {

std::string_view words_for(SnapshotHarm harm) {
  switch (harm) {
    case SnapshotHarm::of_stranger:
      return "a snapshot that it did not ask for";
    case SnapshotHarm::in_predecessors_record:
      return "a snapshot in a record that went to the next event on its counter";
    case SnapshotHarm::before_restart:
      return "a snapshot from before a restart";
    case SnapshotHarm::before_rearming:
      return "a snapshot from before the drain re-armed it";
    case SnapshotHarm::applied_twice:
      return "a snapshot that two events share";
    case SnapshotHarm::out_of_order:
      return "snapshots out of order";
    case SnapshotHarm::missing:
      return "a record without snapshots in a group that has come to use them";
    case SnapshotHarm::skid_lost:
      return "re-arming from a snapshot that the counter had left behind";
    case SnapshotHarm::reset_unread:
      return "a reset as of the last snapshot";
    case SnapshotHarm::record_dropped:
      return "a stop that did not drain a record with its snapshot";
    case SnapshotHarm::nested_update:
      return "a handler's reading inside the drain of its snapshots";
    case SnapshotHarm::nested_overflow:
      return "the handler of its overflow inside the drain of its snapshots";
    default:
      return {};
  }
}

// What is left of the period follows the count, so a wrong count also moves the samples.
bool may_follow_from_count(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  return inquiry.is_about_count || (violation.check == Check::user_read && violation.count) ||
         (violation.check == Check::no_lost && violation.sides.empty());
}

// Each event that a record serves has two items: the record, and the end of its period.
bool holds_period_end(const WaitingRecord& record, std::size_t ended) {
  return record.index < ended && ended < record.index + 2 * record.served.size();
}

// Why the record that ends another's period holds no snapshot of the victim. Empty if it has one.
std::string_view why_left_out(const FailedRun& inquiry, const SnapshotHistory& history,
                              std::size_t ended) {
  if (std::ranges::none_of(history.buffer().records(), [&](const WaitingRecord& each) {
        return holds_period_end(each, ended) && !each.is_own && each.snapshot == nullptr;
      })) {
    return {};
  }
  const Call& call = inquiry.call_of(inquiry.item(ended));
  if (call.entry == record::Entry::timer &&
      inquiry.timeline.state_history().at(*inquiry.victim, ended).is_marked) {
    return "throttling by a software member";
  }
  const auto moved = inquiry.last_before(ended, is_a<record::Assigned>);
  return moved && inquiry.last_before(*moved, is_a<record::Assigned>) >
                      inquiry.last_before(*moved, is_a<record::Opened>)
             ? "a move to another counter"
             : "";
}

// Whether a member made a snapshot group of another leader, which had been running.
bool has_other_group_formed_late(const FailedRun& inquiry) {
  std::set<record::Event> started;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (is_a<record::Assigned>(item)) {
      started.insert(*item.event);
    } else if (is_a<record::Opened>(item)) {
      const auto leader = inquiry.setup.scenario.events[*item.event].leader;
      if (leader && started.contains(*leader) &&
          inquiry.setup.facts[*item.event].in_snapshot_group &&
          !inquiry.is_in_victims_group(*item.event)) {
        return true;
      }
      started.erase(*item.event);
    }
  }
  return false;
}

std::optional<Cause> cause_of_sampled_value(const FailedRun& inquiry,
                                            const SnapshotHistory& history) {
  const std::size_t ended = inquiry.timeline.index_of(inquiry.violation.sides.front().moment);
  const auto* period = inquiry.item(ended).as<record::PeriodEnded>();
  if (period == nullptr || !period->is_record ||
      !inquiry.setup.facts[period->event].in_snapshot_group) {
    return std::nullopt;
  }
  if (history.is_orphan(period->event)) {
    return Cause{"ignores a snapshot", "", {"a closed leader"}};
  }
  if (const SnapshotHarm nested = history.nested_harm_since(ended);
      history.harm() == SnapshotHarm::none && nested != SnapshotHarm::none) {
    return Cause{"miscounts", "", {std::string(words_for(nested))}};
  }
  if (const std::string_view why = why_left_out(inquiry, history, ended); !why.empty()) {
    return Cause{"asks for no snapshot of a member", "", {std::string(why)}};
  }
  if (history.harm() == SnapshotHarm::none && history.was_stopped_since(ended)) {
    return Cause{"ignores a snapshot", "", {"a member that left its counter before the drain"}};
  }
  if (history.harm() == SnapshotHarm::none && period->event != inquiry.victim &&
      history.buffer().has_unapplied_record(ended) &&
      inquiry.setup.facts[*inquiry.victim].in_snapshot_group) {
    return Cause{"miscounts", "", {std::string(words_for(SnapshotHarm::out_of_order))}};
  }
  if (history.harm() == SnapshotHarm::none && period->event == inquiry.victim &&
      history.suspect(false) == SnapshotHarm::record_dropped) {
    return Cause{"miscounts", "", {std::string(words_for(SnapshotHarm::record_dropped))}};
  }
  // The second application can make the count what a later snapshot would.
  const auto is_shared = [&](const WaitingRecord& each) {
    return holds_period_end(each, ended) && each.members > 1;
  };
  if (history.harm() == SnapshotHarm::none &&
      std::ranges::any_of(history.buffer().records(), is_shared)) {
    return Cause{"miscounts", "", {std::string(words_for(SnapshotHarm::applied_twice))}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_snapshot(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  if (!inquiry.victim || !may_follow_from_count(inquiry) ||
      std::ranges::none_of(inquiry.setup.facts, &record::EventFacts::in_snapshot_group)) {
    return std::nullopt;
  }
  const SnapshotHistory history(inquiry);
  if (history.has_bare_record() && has_other_group_formed_late(inquiry)) {
    return Cause{"asks for no snapshots", "", {"another group that came to use them while it ran"}};
  }
  if (violation.check == Check::sample_fields) {
    if (std::optional<Cause> cause = cause_of_sampled_value(inquiry, history)) {
      return cause;
    }
  }
  SnapshotHarm harm = history.harm();
  // A stranger's truth lacks what its own reload overwrites, although the snapshot holds it.
  const bool is_strangers = history.last_flaw() == SnapshotHarm::of_stranger &&
                            inquiry.function_at(violation.site) == "intel_perf_event_update_pmc";
  if (harm == SnapshotHarm::none && (violation.check == Check::monotonic || is_strangers)) {
    harm = history.last_flaw();
  }
  if (violation.count && violation.truth) {
    const bool is_too_high = *violation.count > *violation.truth;
    if (!is_too_high && *violation.truth - *violation.count <= history.recorded_as_orphan() &&
        history.recorded_as_orphan() > 0) {
      return Cause{"ignores a snapshot", "", {"a closed leader"}};
    }
    harm = harm == SnapshotHarm::none ? history.suspect(is_too_high) : harm;
  } else if (harm == SnapshotHarm::none && violation.check == Check::no_lost) {
    harm = history.suspect(false);
  }
  const std::string_view words = words_for(harm);
  if (words.empty()) {
    return std::nullopt;
  }
  return Cause{"miscounts", "", {std::string(words)}};
}

}  // namespace pmusim::causes
