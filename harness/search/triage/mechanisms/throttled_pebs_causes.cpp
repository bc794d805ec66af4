// Throttling, or the end of a REFRESH, stops a PEBS event from inside the handler, which may be in
// the middle of a drain and does not expect it.
#include "harness/search/triage/mechanisms/throttling.h"

#include <algorithm>

#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/pebs_drains.h"

namespace pmusim::causes {
namespace {

struct PebsStop {
  record::Event event;
  std::size_t index;
  std::size_t call;
};

std::vector<PebsStop> pebs_stops_in_handlers(const FailedRun& inquiry) {
  std::vector<PebsStop> stops;
  for (std::size_t event = 0; event < inquiry.setup.facts.size(); ++event) {
    for (const StateHistory::Change& change : inquiry.timeline.state_history().changes_of(event)) {
      if (inquiry.setup.facts[event].precise_level > 0 && change.stops() &&
          inquiry.timeline.calls()[change.call].entry == record::Entry::nmi) {
        stops.push_back({static_cast<record::Event>(event), change.index, change.call});
      }
    }
  }
  return stops;
}

bool awaits_sample(const FailedRun& inquiry, record::Event event, std::size_t index) {
  return has_waiting_record(inquiry, index, [&](record::Event each) { return each == event; });
}

// An unclaimed NMI has no victim, but it may be the PMI that follows some event's record.
std::optional<record::Event> suspect_of(const FailedRun& inquiry) {
  if (inquiry.violation.check != Check::no_unknown_nmi) {
    return inquiry.victim;
  }
  const unsigned cpu = inquiry.call_of(inquiry.item(inquiry.at)).cpu;
  const auto last = inquiry.last_before(inquiry.at, [&](const Item& item) {
    return (item.is(model::Observation::Kind::overflow) ||
            item.is(model::Observation::Kind::pebs_record)) &&
           item.as<record::Happened>()->counter.instance == cpu;
  });
  return last ? inquiry.item(*last).event : std::nullopt;
}

// The event whose bit stayed in PEBS_ENABLE after the stop, so that a plain one's overflow armed
// PEBS.
std::optional<record::Event> who_left_pebs_on(const FailedRun& inquiry, const PebsStop& stop) {
  const std::optional<record::Event> heir = suspect_of(inquiry);
  if (!heir || inquiry.setup.facts[*heir].precise_level > 0 || stop.index > inquiry.at) {
    return std::nullopt;
  }
  const auto arming = inquiry.last_before(inquiry.at + 1, [&](const Item& item) {
    return item.event == heir && item.is(model::Observation::Kind::overflow) &&
           item.as<record::Happened>()->value == 1;
  });
  if (arming < stop.index) {
    return std::nullopt;
  }
  std::optional<record::Event> owner;
  for (const Item& item : inquiry.between(0, stop.index)) {
    if (const auto* assigned = item.as<record::Assigned>();
        assigned != nullptr && inquiry.setup.facts[assigned->event].precise_level > 0 &&
        assigned->counter == inquiry.item(*arming).as<record::Happened>()->counter) {
      owner = item.event;
    }
  }
  return owner;
}

// Whether the call below the handler went on to stop that event.
bool is_stopped_below(const FailedRun& inquiry, const PebsStop& stop, record::Event event) {
  const std::size_t below = inquiry.timeline.calls()[stop.call].interrupted;
  return below != 0 &&
         std::ranges::any_of(inquiry.between(stop.index, inquiry.at), [&](const Item& item) {
           return item.call == below && item.event == event && is_counter_read(item);
         });
}

// Stopping large PEBS drains again, which updates events whose records the outer drain still holds.
bool nests_drain(const FailedRun& inquiry, const PebsStop& stop) {
  if (!inquiry.victim || !inquiry.is_about_count || inquiry.item(inquiry.at).call != stop.call) {
    return false;
  }
  for (std::size_t index = stop.index; index-- > 0 && inquiry.item(index).call == stop.call &&
                                       !is_a<record::Sampled>(inquiry.item(index));) {
    if (inquiry.is_victims(inquiry.item(index)) && is_counter_read(inquiry.item(index))) {
      // Any event's record can hold a snapshot of it.
      const bool has_snapshots = inquiry.setup.facts[*inquiry.victim].in_snapshot_group;
      return index <= inquiry.at && has_waiting_record(inquiry, index, [&](record::Event each) {
               return has_snapshots || each == inquiry.victim;
             });
    }
  }
  return false;
}

// A drain makes this reading after an event's last sample, or if it finds the buffer empty.
bool is_reading_of_drain(const FailedRun& inquiry, const Item& item) {
  return inquiry.is_victims(item) && is_counter_read(item) &&
         inquiry.function_at(item.as<record::Reading>()->site) ==
             "intel_pmu_save_and_restart_reload";
}

// The handler found the buffer empty, and the drain below it then passed over the stopped event.
bool interrupts_drain(const FailedRun& inquiry, const PebsStop& stop) {
  const std::size_t below = inquiry.timeline.calls()[stop.call].interrupted;
  if (below == 0 || inquiry.victim != stop.event || stop.index > inquiry.at ||
      (inquiry.violation.check != Check::no_lost && shortfall_of_count(inquiry.violation) == 0)) {
    return false;
  }
  const auto reading = inquiry.last_before(
      stop.index, [&](const Item& item) { return is_reading_of_drain(inquiry, item); });
  const auto last_of_call = std::ranges::find_if(
      inquiry.between(stop.index, inquiry.at),
      [&](const Item& item) { return item.call == below && is_a<record::Left>(item); });
  const std::size_t end = last_of_call - inquiry.timeline.items().begin();
  // With an empty architectural buffer, the handler's drain makes no such reading.
  const bool has_found_empty = has_architectural_pebs(inquiry)
                                   ? is_auto_reloaded(inquiry)
                                   : reading && inquiry.item(*reading).call == stop.call;
  return has_found_empty && awaits_sample(inquiry, stop.event, std::min(end, inquiry.at));
}

// Where records name no counter, the drain finds an event's records by its bit in pebs_enabled.
bool hides_records(const FailedRun& inquiry, const PebsStop& stop) {
  const Check check = inquiry.violation.check;
  if (!records_copy_status(inquiry) || stop.index > inquiry.at ||
      inquiry.item(inquiry.at).call != stop.call ||
      (inquiry.victim && !inquiry.has_pebs_victim()) ||
      (check != Check::no_crash && check != Check::no_phantom && check != Check::sample_fields)) {
    return false;
  }
  // The event's own last sample stops it only after the search.
  const Items before = inquiry.between(0, stop.index - 1);
  const bool follows_loss = std::ranges::any_of(before, [&](const Item& item) {
    return item.call == stop.call && is_a<record::LossReported>(item);
  });
  // A record that has been counted as a collision now seems to be the other event's alone.
  if (inquiry.victim && inquiry.victim != stop.event) {
    return follows_loss;
  }
  const bool is_by_sibling = std::ranges::any_of(
      inquiry.between(stop.index, inquiry.at),
      [&](const Item& item) { return is_a<record::Sampled>(item) && item.event != stop.event; });
  return follows_loss || (is_by_sibling && awaits_sample(inquiry, stop.event, stop.index - 1));
}

// The read that a reset makes passes over an auto-reload event that is stopped.
bool was_reset_while_throttled(const FailedRun& inquiry) {
  const auto reset = inquiry.last_before(inquiry.at + 1, is_a<record::WasReset>);
  const Violation& violation = inquiry.violation;
  if (!inquiry.victim || !reset || violation.check != Check::exact ||
      violation.count <= violation.truth) {
    return false;
  }
  const record::EventFacts& facts = inquiry.setup.facts[*inquiry.victim];
  const StateHistory& state_history = inquiry.timeline.state_history();
  std::size_t halted = 0;
  for (const StateHistory::Change& change : state_history.changes_of(*inquiry.victim)) {
    if (change.index <= *reset && change.before.is_counting && !change.after.is_counting) {
      halted = change.index;
    }
  }
  const CountingState standing = state_history.at(*inquiry.victim, *reset);
  return facts.precise_level > 0 && !facts.in_snapshot_group && standing.is_placed &&
         standing.is_stopped && inquiry.last_before(*reset, is_counter_read) < halted;
}

bool was_throttled_by_timer(const FailedRun& inquiry, std::size_t after, std::size_t until) {
  return std::ranges::any_of(inquiry.timeline.state_history().changes_of(*inquiry.victim),
                             [&](const StateHistory::Change& change) {
                               return change.stops() && change.after.is_marked &&
                                      after < change.index && change.index <= until &&
                                      inquiry.timeline.calls()[change.call].entry ==
                                          record::Entry::timer;
                             });
}

// A timer stopped the event without a drain, and one before the restart passed over its record.
bool was_drained_while_throttled(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  if (!inquiry.victim || !inquiry.is_about_count ||
      inquiry.setup.facts[*inquiry.victim].period == 0) {
    return false;
  }
  // A value in a sample comes without figures.
  if (violation.check != Check::sample_fields) {
    const std::uint64_t shortfall =
        (violation.truth.value_or(0) - violation.count.value_or(0)) & model::kCounterMask;
    if (shortfall == 0 || shortfall > model::kCounterMask / 2) {
      return false;
    }
  }
  std::size_t waiting = 0;  // 0 unless a record waits
  for (std::size_t index = 0; index < inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const bool is_record =
        inquiry.is_victims(item) && item.is(model::Observation::Kind::pebs_record);
    const bool is_first_in_buffer = is_record && item.as<record::Happened>()->value == 1;
    const bool is_nmi_while_stopped =
        is_a<record::Entered>(item) && inquiry.call_of(item).entry == record::Entry::nmi &&
        inquiry.timeline.state_history().at(*inquiry.victim, index).is_stopped;
    if (waiting != 0 &&
        (is_first_in_buffer || is_nmi_while_stopped || is_reading_of_drain(inquiry, item)) &&
        was_throttled_by_timer(inquiry, waiting, index)) {
      return true;
    }
    if (is_record) {
      waiting = index;
    } else if (inquiry.is_victims(item) &&
               (is_a<record::Sampled>(item) || is_a<record::LossReported>(item))) {
      waiting = 0;
    }
  }
  return false;
}

}  // namespace

std::optional<Cause> cause_in_throttled_pebs(const FailedRun& inquiry) {
  for (const PebsStop& stop : pebs_stops_in_handlers(inquiry)) {
    const std::optional<record::Event> leaver = who_left_pebs_on(inquiry, stop);
    if (leaver == stop.event) {
      return Cause{"leaves PEBS on for a plain event", "", {"a PEBS event that a handler stopped"}};
    }
    if (leaver && is_stopped_below(inquiry, stop, *leaver)) {
      return Cause{"leaves PEBS on for a plain event", "", {"throttling inside another's stop"}};
    }
    if (nests_drain(inquiry, stop)) {
      return Cause{"drains inside a drain", "", {"a large-PEBS event that a handler stopped"}};
    }
    if (interrupts_drain(inquiry, stop)) {
      return Cause{"drops PEBS records", "", {"an NMI that stops their event inside a drain"}};
    }
    if (hides_records(inquiry, stop)) {
      return Cause{
          "loses sight of an event's records", "", {"throttling in the middle of a drain"}};
    }
  }
  if (was_drained_while_throttled(inquiry)) {
    return Cause{"miscounts a PEBS event", "", {"a drain while it was throttled"}};
  }
  if (was_reset_while_throttled(inquiry)) {
    return Cause{"leaves a count stale", "", {"a reset while it was throttled"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
