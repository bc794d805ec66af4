// Throttling marks and stops a group's members one by one, and restarts them so. Each way in which
// that leaves a group in disorder is one cause, for as long as the disorder lasts.
#include "harness/search/triage/mechanisms/mechanisms.h"

#include <algorithm>

#include "harness/search/triage/mechanisms/throttling.h"

namespace pmusim::causes {
namespace {

using Change = StateHistory::Change;

// A member outlives its leader as a group of its own.
record::Event leader_of(const FailedRun& inquiry, record::Event event) {
  const std::optional<record::Event> written = inquiry.setup.scenario.events[event].leader;
  bool is_orphan = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    is_orphan = (is_orphan && !(is_a<record::Opened>(item) && item.event == event)) ||
                (is_a<record::Closing>(item) && item.event == written);
  }
  return is_orphan ? event : written.value_or(event);
}

Cause stale_fixed_control() {
  return {"writes a stale FIXED_CTR_CTRL", "", {"throttling just before the write"}};
}

// One member of a group that may have been throttled.
class Throttled {
 public:
  Throttled(const FailedRun& inquiry, record::Event event)
      : inquiry_(inquiry),
        state_history_(inquiry.timeline.state_history()),
        event_(event),
        leader_(leader_of(inquiry, event)) {}

  std::optional<Cause> disorder() const {
    for (const auto look : {&Throttled::overtaken_start, &Throttled::cached_control,
                            &Throttled::skipped_start, &Throttled::lost_mark}) {
      if (std::optional<Cause> cause = (this->*look)()) {
        return cause;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<Cause> overtaken_start() const;
  std::optional<Cause> cached_control() const;
  std::optional<Cause> skipped_start() const;
  std::optional<Cause> lost_mark() const;

  const Call& call(std::size_t number) const { return inquiry_.timeline.calls()[number]; }
  bool is_nmi(std::size_t number) const { return call(number).entry == record::Entry::nmi; }
  bool has_counter(record::Event event) const {
    return inquiry_.setup.facts[event].source == record::EventFacts::Source::counter;
  }
  bool is_in_group(record::Event event) const {
    return event == leader_ || inquiry_.setup.scenario.events[event].leader == leader_;
  }
  std::size_t end_of(std::size_t number, std::size_t from) const;
  bool is_in_order(std::size_t index) const;
  bool lasts(std::size_t from, std::size_t until) const;
  bool shows_standstill(std::size_t since) const;
  bool shows_overflow_passed_over(const Change& stop) const;
  bool shows_pebs_left_off(const Change& restart) const;
  std::optional<record::Event> period_call_at(std::size_t index) const;
  bool is_in_software_period_call(std::size_t index) const;
  bool is_sampled_in_call(const Change& change) const;
  bool has_stale_control(const Change& mark) const;

  const FailedRun& inquiry_;
  const StateHistory& state_history_;
  record::Event event_;
  record::Event leader_;
};

// A member stands or runs when it should not, or is started although it runs.
bool shows_wrong_motion(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  return violation.check == Check::group_coherent ||
         (violation.check == Check::no_stuck && !shows_no_arming(inquiry)) ||
         (violation.check == Check::no_warn && !violation.backtrace.empty() &&
          inquiry.function_at(violation.backtrace.front()) == "x86_pmu_start");
}

std::size_t Throttled::end_of(std::size_t number, std::size_t from) const {
  const Items items = inquiry_.timeline.items();
  const auto left = std::ranges::find_if(items.subspan(from), [&](const Item& item) {
    return item.call == number && is_a<record::Left>(item);
  });
  return left - items.begin();
}

bool Throttled::is_in_order(std::size_t index) const {
  const CountingState leader = state_history_.at(leader_, index);
  for (std::size_t member = 0; member < inquiry_.setup.facts.size(); ++member) {
    const CountingState own = state_history_.at(member, index);
    const bool should_stand = leader.is_placed ? leader.is_marked : own.is_marked;
    const bool is_right = own.is_marked == should_stand && own.is_stopped == should_stand &&
                          (!has_counter(member) || own.is_counting != should_stand);
    if (is_in_group(member) && (own.is_beside_stray || (own.is_placed && !is_right))) {
      return false;
    }
  }
  return true;
}

// Whether no call in between has left the group in order.
bool Throttled::lasts(std::size_t from, std::size_t until) const {
  for (std::size_t index = from; index < until; ++index) {
    const Item& item = inquiry_.item(index);
    if (is_a<record::Left>(item) && inquiry_.call_of(item).interrupted == 0 && is_in_order(index)) {
      return false;
    }
  }
  return from <= inquiry_.at;
}

// Nothing shows that a software event stands still until its count is looked at.
bool Throttled::shows_standstill(std::size_t since) const {
  return (shows_wrong_motion(inquiry_) && lasts(since, inquiry_.at)) ||
         (inquiry_.victim && !has_counter(*inquiry_.victim) &&
          shortfall_of_count(inquiry_.violation) > 0);
}

std::optional<record::Event> Throttled::period_call_at(std::size_t index) const {
  const Items before = inquiry_.timeline.items().first(index);
  const auto last = std::find_if(before.rbegin(), before.rend(), is_a<record::PeriodChanged>);
  return last != before.rend() && !last->as<record::PeriodChanged>()->period ? last->event
                                                                             : std::nullopt;
}

bool Throttled::is_in_software_period_call(std::size_t index) const {
  const std::optional<record::Event> event = period_call_at(index);
  return event && !has_counter(*event) && inquiry_.is_in_victims_group(*event);
}

bool Throttled::is_sampled_in_call(const Change& change) const {
  const std::size_t end = end_of(change.call, change.index);
  return std::ranges::any_of(
      inquiry_.timeline.items().subspan(change.index, end - change.index), [&](const Item& item) {
        return item.call == change.call && item.event == event_ && is_a<record::Sampled>(item);
      });
}

// A call that was starting no member can have set one going only by the fixed counters' control.
bool Throttled::has_stale_control(const Change& mark) const {
  bool has_fixed_counter = false;
  for (std::size_t member = 0; member < inquiry_.setup.facts.size(); ++member) {
    if (!is_in_group(member)) {
      continue;
    }
    has_fixed_counter |= state_history_.at(member, mark.index).is_on_fixed_counter;
    if (std::ranges::any_of(state_history_.changes_of(member), [&](const Change& change) {
          const bool is_about_then =
              change.call == call(mark.call).interrupted || change.call == mark.call;
          return is_about_then && change.before.is_stopped && !change.after.is_stopped;
        })) {
      return false;
    }
  }
  return has_fixed_counter;
}

// An NMI throttled the group, and the call below it went on to start a member.
std::optional<Cause> Throttled::overtaken_start() const {
  const Cause stray_start{
      "enables a stopped event's counter", "", {"throttling inside its enabling"}};
  // The ledger cannot see what a stray counter does, so that can show in anything about its event.
  const bool may_be_stray = inquiry_.victim || shows_wrong_motion(inquiry_) ||
                            inquiry_.violation.check == Check::no_unknown_nmi;
  // What it ran up meanwhile outlasts the disorder, until the next update or arming.
  const std::size_t until =
      inquiry_.is_about_count
          ? inquiry_.last_before(inquiry_.at, is_a<record::CountStored>).value_or(0)
      : shows_no_arming(inquiry_)
          ? inquiry_.last_before(inquiry_.at, is_a<record::Armed>).value_or(0)
          : inquiry_.at;
  for (const Change& change : state_history_.changes_of(leader_)) {
    const std::size_t below = call(change.call).interrupted;
    if (!change.marks() || !is_nmi(change.call) || below == 0) {
      continue;
    }
    const std::size_t end = end_of(below, change.index);
    const CountingState own = state_history_.at(event_, end);
    // Until then the disorder may be yet to come, whatever other CPUs' calls find.
    const std::size_t since = std::max(change.index, std::min(end, inquiry_.at));
    if (may_be_stray && own.is_beside_stray && !change.before.is_beside_stray &&
        lasts(since, until)) {
      return has_stale_control(change) ? stale_fixed_control() : stray_start;
    }
    // A software member's call writes no control, so a fixed counter starts only with the next.
    if (is_a<record::Stray>(inquiry_.item(inquiry_.at)) && own.is_on_fixed_counter &&
        own.is_stopped && is_in_software_period_call(change.index) &&
        state_history_.at(event_, inquiry_.at).is_stopped) {
      return stray_start;
    }
    if (shows_wrong_motion(inquiry_) && own.is_placed && !own.is_stopped &&
        state_history_.at(leader_, end).is_marked && lasts(since, inquiry_.at)) {
      return Cause{"starts part of a throttled group",
                   "",
                   {is_in_software_period_call(change.index) ? "a software member's new period"
                                                             : "throttling inside its start"}};
    }
  }
  return std::nullopt;
}

// The handler passes over an overflow or record of a stopped event, even if its counter runs.
bool Throttled::shows_overflow_passed_over(const Change& stop) const {
  const Violation& violation = inquiry_.violation;
  if (inquiry_.victim != event_ ||
      !(shows_no_arming(inquiry_) || violation.check == Check::no_lost)) {
    return false;
  }
  const std::optional<std::size_t> ended =
      violation.sides.empty()
          ? inquiry_.last_before(
                inquiry_.at,
                [](const Item& item) { return item.is(model::Observation::Kind::overflow); })
          : inquiry_.timeline.index_of(violation.sides.front().moment);
  if (!ended || stop.index > inquiry_.at) {
    return false;
  }
  const bool was_unserved =
      *ended < stop.index && inquiry_.last_before(stop.index, is_a<record::Sampled>) < ended;
  const CountingState own =
      state_history_.at(event_, was_unserved ? end_of(stop.call, stop.index) : *ended);
  return (was_unserved || stop.index <= *ended) && own.is_stopped && own.is_counting;
}

// The first overflow since the restart did not arm PEBS, and nothing has re-armed the counter.
bool Throttled::shows_pebs_left_off(const Change& restart) const {
  if (inquiry_.victim != event_ || inquiry_.setup.facts[event_].precise_level == 0 ||
      restart.index > inquiry_.at ||
      !(shows_no_arming(inquiry_) || inquiry_.violation.check == Check::no_lost ||
        lacks_whole_wraps(inquiry_))) {
    return false;
  }
  const Items since = inquiry_.between(restart.index, inquiry_.at);
  const auto overflow = std::ranges::find_if(since, [&](const Item& item) {
    return item.event == event_ && item.is(model::Observation::Kind::overflow);
  });
  return overflow != since.end() && overflow->as<record::Happened>()->value == 0 &&
         (!shows_no_arming(inquiry_) || std::none_of(overflow, since.end(), [&](const Item& item) {
           return item.event == event_ && is_a<record::Armed>(item);
         }));
}

// A software event stopped or started a fixed counter or PEBS, and nothing wrote that to the
// hardware.
std::optional<Cause> Throttled::cached_control() const {
  const Cause unwritten_start{
      "restarts a member without enabling its PMU", "", {"a software member's new period"}};
  bool was_stopped_inside_call =
      false;  // by an NMI, which can spoil that call's copy of the control
  for (const Change& change : state_history_.changes_of(event_)) {
    if (change.stops()) {
      was_stopped_inside_call = is_nmi(change.call) && call(change.call).interrupted != 0;
    }
    if (change.restarts() && is_in_software_period_call(change.index) &&
        shows_pebs_left_off(change)) {
      return unwritten_start;
    }
    if (!change.after.is_on_fixed_counter || is_nmi(change.call) ||
        !(change.stops() || change.restarts())) {
      continue;
    }
    const CountingState own = state_history_.at(event_, end_of(change.call, change.index));
    const bool shows = shows_wrong_motion(inquiry_) && lasts(change.index, inquiry_.at);
    // An NMI can erase the mark that the timer has just set.
    const bool is_throttling = own.is_marked || call(change.call).entry == record::Entry::timer;
    if (change.stops() && ((own.is_marked && own.is_stopped && own.is_counting && shows) ||
                           (is_throttling && shows_overflow_passed_over(change)))) {
      return Cause{"leaves a fixed counter running", "", {"throttling by a software member"}};
    }
    if (change.restarts() && !own.is_stopped && !own.is_counting && shows) {
      if (is_in_software_period_call(change.index)) {
        return unwritten_start;
      }
      if (was_stopped_inside_call) {
        return stale_fixed_control();
      }
    }
  }
  return std::nullopt;
}

// The period ioctl took the event for one that it had just started, but an NMI had stopped it
// again.
std::optional<Cause> Throttled::skipped_start() const {
  std::size_t marker = 0;
  for (const Change& change : state_history_.changes_of(event_)) {
    marker = change.marks() ? change.call : marker;
    if (change.unmarks() && is_nmi(marker) && call(marker).interrupted == change.call &&
        period_call_at(change.index) == event_ &&
        state_history_.at(event_, end_of(change.call, change.index)).is_stopped &&
        shows_standstill(change.index)) {
      return Cause{"unthrottles without a start", "", {"throttling inside its period ioctl"}};
    }
  }
  return std::nullopt;
}

// The mark is a value of the interrupt count, so any interrupt that is counted later erases it.
std::optional<Cause> Throttled::lost_mark() const {
  std::size_t marker = 0;
  for (const Change& change : state_history_.changes_of(event_)) {
    marker = change.marks() ? change.call : marker;
    if (change.unmarks() &&
        (is_nmi(change.call) || (!has_counter(event_) && is_sampled_in_call(change))) &&
        shows_standstill(change.index)) {
      return Cause{
          "erases the mark of throttling",
          "",
          {is_nmi(marker) && is_nmi(change.call) ? "a handler that goes on to serve the group"
                                                 : "an NMI inside a software member's overflow"}};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_throttling(const FailedRun& inquiry) {
  if (std::optional<Cause> cause = cause_in_throttled_pebs(inquiry)) {
    return cause;
  }
  for (std::size_t event = 0; event < inquiry.setup.facts.size(); ++event) {
    if (!inquiry.is_in_victims_group(event)) {
      continue;
    }
    if (std::optional<Cause> cause = Throttled(inquiry, event).disorder()) {
      return cause;
    }
  }
  return cause_in_unthrottling(inquiry);
}

}  // namespace pmusim::causes
