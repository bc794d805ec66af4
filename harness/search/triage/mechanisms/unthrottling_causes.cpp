// Unthrottling starts an event from where it was stopped, which is not always a place to go on
// from.
#include "harness/search/triage/mechanisms/throttling.h"

#include "harness/oracle/checks/periods.h"

namespace pmusim::causes {
namespace {

bool is_unthrottled_within(const FailedRun& inquiry, std::size_t first, std::size_t last) {
  const StateHistory& state_history = inquiry.timeline.state_history();
  const record::Event leader =
      inquiry.setup.scenario.events[*inquiry.victim].leader.value_or(*inquiry.victim);
  bool was_throttled = false;
  for (const StateHistory::Change& change : state_history.changes_of(*inquiry.victim)) {
    if (change.restarts() && was_throttled && first < change.index && change.index <= last) {
      return true;
    }
    // An NMI can erase a member's mark before its stop.
    was_throttled = change.after.is_marked ||
                    (change.after.is_stopped &&
                     (was_throttled || state_history.at(leader, change.index).is_marked));
  }
  return false;
}

// Besides a period's end, that is the overflow of an event that only counts, one that finds PEBS
// already off, and one that arms PEBS if a stop disarms it again.
bool awaits_service(const FailedRun& inquiry, const Item& item) {
  if (!item.is(model::Observation::Kind::overflow)) {
    return is_a<record::PeriodEnded>(item);
  }
  return item.as<record::Happened>()->value != 0
             ? inquiry.setup.choices.armed_after_select == model::Choices::Arming::disarms
             : !inquiry.setup.facts[*inquiry.victim].is_sampling || inquiry.has_pebs_victim();
}

// The event was restarted from past its overflow, which leaves it a whole wrap to the next.
std::optional<Cause> unserved_overflow(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  const bool shows_later = (violation.check == Check::no_lost && violation.sides.empty()) ||
                           shortfall_of_count(violation) > checks::kLongestArming;
  const Cause cause{"does not re-arm a counter", "", {"an overflow that throttling left unserved"}};
  std::size_t ended = 0;  // 0 unless an overflow is unserved
  bool has_worked_on = false;
  // A stretch of work is judged by how the counter stood as it began.
  std::size_t last = inquiry.at;
  while (shows_no_arming(inquiry) && last > 0 && inquiry.item(last).call == 0) {
    --last;
  }
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    if (!inquiry.is_victims(item)) {
      continue;
    }
    const bool is_reload = index <= last && item.is(model::Observation::Kind::pebs_reload) &&
                           item.as<record::Happened>()->value != 0;
    // A move to another counter, or a loss, is a matter of its own.
    if (is_a<record::Armed>(item) || is_reload || is_a<record::Assigned>(item) ||
        is_a<record::LossReported>(item)) {
      ended = 0;
    } else if (ended != 0 && (is_a<record::Worked>(item) || awaits_service(inquiry, item))) {
      has_worked_on = has_worked_on || is_unthrottled_within(inquiry, ended, index);
    } else if (awaits_service(inquiry, item)) {
      ended = index;
    }
  }
  const bool shows_now =
      shows_no_arming(inquiry) && ended != 0 && is_unthrottled_within(inquiry, ended, inquiry.at);
  return shows_now || (shows_later && has_worked_on) ? std::optional(cause) : std::nullopt;
}

// The time that it counts twice may show only once it has made up for the time that it stood still.
std::optional<Cause> stale_clock_start(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  if (inquiry.setup.scenario.events[*inquiry.victim].attributes.attr.config ==
          PERF_COUNT_SW_TASK_CLOCK &&
      violation.check == Check::exact && violation.count > violation.truth &&
      is_unthrottled_within(inquiry, 0, inquiry.at)) {
    return Cause{
        "counts time that has not passed", "", {"a task-clock's restart after throttling"}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_unthrottling(const FailedRun& inquiry) {
  if (!inquiry.victim) {
    return std::nullopt;
  }
  return inquiry.setup.facts[*inquiry.victim].source == record::EventFacts::Source::clock
             ? stale_clock_start(inquiry)
             : unserved_overflow(inquiry);
}

}  // namespace pmusim::causes
