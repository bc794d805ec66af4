// Throttling marks and stops a group's members one by one, and restarts them so. Each way in which
// that leaves a group in disorder is one cause, for as long as the disorder lasts.
#include "harness/causes/mechanisms.h"

#include <algorithm>

#include "harness/causes/throttling.h"
#include "harness/checks/periods.h"

namespace pmusim::causes {
namespace {

using Change = Standings::Change;

// One member of a group that may have been throttled.
class Throttled {
 public:
  Throttled(const Inquiry& inquiry, record::Event event)
      : inquiry_(inquiry),
        standings_(inquiry.timeline.standings()),
        event_(event),
        leader_(inquiry.setup.scenario.events[event].leader.value_or(event)) {}

  std::optional<Cause> disorder() const {
    for (const auto look :
         {&Throttled::overtaken_start, &Throttled::cached_control, &Throttled::lost_mark}) {
      if (std::optional<Cause> cause = (this->*look)()) {
        return cause;
      }
    }
    return std::nullopt;
  }

  std::optional<Cause> unserved_overflow() const;
  std::optional<Cause> stale_clock_start() const;

 private:
  std::optional<Cause> overtaken_start() const;
  std::optional<Cause> cached_control() const;
  std::optional<Cause> lost_mark() const;

  const Call& call(std::size_t number) const { return inquiry_.timeline.calls()[number]; }
  bool is_nmi(std::size_t number) const { return call(number).entry == record::Entry::nmi; }
  bool has_counter(record::Event event) const {
    return inquiry_.setup.facts[event].source == record::EventFacts::Source::counter;
  }
  std::size_t end_of(std::size_t number, std::size_t from) const;
  bool is_in_order(std::size_t index) const;
  bool lasts(std::size_t from, std::size_t until) const;
  bool is_in_software_period_call(std::size_t index) const;
  bool is_sampled_in_call(const Change& change) const;
  bool is_unthrottled_within(std::size_t first, std::size_t last) const;

  const Inquiry& inquiry_;
  const Standings& standings_;
  record::Event event_;
  record::Event leader_;
};

bool shows_no_arming(const Inquiry& inquiry) {
  const auto* worked = inquiry.item(inquiry.at).as<record::Worked>();
  return inquiry.violation.check == Check::no_stuck && worked != nullptr &&
         (worked->counted >= worked->wanted || worked->is_excused);
}

// A member stands or runs when it should not, or is started although it runs.
bool shows_wrong_motion(const Inquiry& inquiry) {
  const Violation& violation = inquiry.violation;
  return violation.check == Check::group_coherent ||
         (violation.check == Check::no_stuck && !shows_no_arming(inquiry)) ||
         (violation.check == Check::no_warn && !violation.backtrace.empty() &&
          inquiry.function_at(violation.backtrace.front()) == "x86_pmu_start");
}

std::uint64_t shortfall_of_count(const Violation& violation) {
  return violation.check == Check::exact && violation.count && violation.truth > violation.count
             ? *violation.truth - *violation.count
             : 0;
}

std::size_t Throttled::end_of(std::size_t number, std::size_t from) const {
  const Items items = inquiry_.timeline.items();
  const auto left = std::ranges::find_if(items.subspan(from), [&](const Item& item) {
    return item.call == number && is_a<record::Left>(item);
  });
  return left - items.begin();
}

bool Throttled::is_in_order(std::size_t index) const {
  const Standing leader = standings_.at(leader_, index);
  for (std::size_t member = 0; member < inquiry_.setup.facts.size(); ++member) {
    const Standing own = standings_.at(member, index);
    const bool should_stand = leader.is_placed ? leader.is_marked : own.is_marked;
    const bool is_right = own.is_marked == should_stand && own.is_stopped == should_stand &&
                          (!has_counter(member) || own.is_counting != should_stand);
    if (inquiry_.setup.scenario.events[member].leader.value_or(member) == leader_ &&
        (own.is_beside_stray || (own.is_placed && !is_right))) {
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

bool Throttled::is_in_software_period_call(std::size_t index) const {
  const Items before = inquiry_.between(0, index);
  const auto last = std::find_if(before.rbegin(), before.rend(), is_a<record::PeriodChanged>);
  return last != before.rend() && !last->as<record::PeriodChanged>()->period &&
         !has_counter(*last->event) && inquiry_.is_in_victims_group(*last->event);
}

bool Throttled::is_sampled_in_call(const Change& change) const {
  const std::size_t end = end_of(change.call, change.index);
  return std::ranges::any_of(
      inquiry_.timeline.items().subspan(change.index, end - change.index), [&](const Item& item) {
        return item.call == change.call && item.event == event_ && is_a<record::Sampled>(item);
      });
}

// An NMI throttled the group, and the call below it went on to start a member.
std::optional<Cause> Throttled::overtaken_start() const {
  // The ledger cannot see what a stray counter does, so that can show in anything about its event.
  const bool may_be_stray = inquiry_.victim || shows_wrong_motion(inquiry_) ||
                            inquiry_.violation.check == Check::no_unknown_nmi;
  const std::size_t until =
      inquiry_.is_about_count
          ? inquiry_.last_before(inquiry_.at, is_a<record::CountStored>).value_or(0)
          : inquiry_.at;
  for (const Change& change : standings_.changes_of(leader_)) {
    const std::size_t below = call(change.call).interrupted;
    if (!change.marks() || !is_nmi(change.call) || below == 0) {
      continue;
    }
    const std::size_t end = end_of(below, change.index);
    const Standing own = standings_.at(event_, end);
    if (may_be_stray && own.is_beside_stray && !change.before.is_beside_stray &&
        lasts(change.index, until)) {
      return Cause{"enables a stopped event's counter", "", {"throttling inside its enabling"}};
    }
    if (shows_wrong_motion(inquiry_) && own.is_placed && !own.is_stopped &&
        standings_.at(leader_, end).is_marked && lasts(change.index, inquiry_.at)) {
      return Cause{"starts part of a throttled group",
                   "",
                   {is_in_software_period_call(change.index) ? "a software member's new period"
                                                             : "throttling inside its start"}};
    }
  }
  return std::nullopt;
}

// A software event stopped or started a fixed counter, and nothing wrote that to the hardware.
std::optional<Cause> Throttled::cached_control() const {
  for (const Change& change : standings_.changes_of(event_)) {
    if (!shows_wrong_motion(inquiry_) || !change.after.is_on_fixed_counter || is_nmi(change.call) ||
        !(change.stops() || change.restarts()) || !lasts(change.index, inquiry_.at)) {
      continue;
    }
    const Standing own = standings_.at(event_, end_of(change.call, change.index));
    if (change.stops() && own.is_marked && own.is_stopped && own.is_counting) {
      return Cause{"leaves a fixed counter running", "", {"throttling by a software member"}};
    }
    if (change.restarts() && !own.is_stopped && !own.is_counting &&
        is_in_software_period_call(change.index)) {
      return Cause{"leaves a fixed counter stopped", "", {"a software member's new period"}};
    }
  }
  return std::nullopt;
}

// The mark is a value of the interrupt count, so any interrupt that is counted later erases it.
std::optional<Cause> Throttled::lost_mark() const {
  // Nothing shows that a software event stands still until its count is looked at.
  const bool is_short = inquiry_.victim && !has_counter(*inquiry_.victim) &&
                        shortfall_of_count(inquiry_.violation) > 0;
  std::size_t marker = 0;
  for (const Change& change : standings_.changes_of(event_)) {
    marker = change.marks() ? change.call : marker;
    if (change.unmarks() &&
        (is_nmi(change.call) || (!has_counter(event_) && is_sampled_in_call(change))) &&
        (is_short || (shows_wrong_motion(inquiry_) && lasts(change.index, inquiry_.at)))) {
      return Cause{
          "erases the mark of throttling",
          "",
          {is_nmi(marker) && is_nmi(change.call) ? "a handler that goes on to serve the group"
                                                 : "an NMI inside a software member's overflow"}};
    }
  }
  return std::nullopt;
}

bool Throttled::is_unthrottled_within(std::size_t first, std::size_t last) const {
  bool was_throttled = false;
  for (const Change& change : standings_.changes_of(event_)) {
    if (change.restarts() && was_throttled && first < change.index && change.index <= last) {
      return true;
    }
    was_throttled = change.after.is_marked || (was_throttled && change.after.is_stopped);
  }
  return false;
}

// The event was restarted from past its overflow, which leaves it a whole wrap to the next.
std::optional<Cause> Throttled::unserved_overflow() const {
  const Violation& violation = inquiry_.violation;
  const bool shows_later = (violation.check == Check::no_lost && violation.sides.empty()) ||
                           shortfall_of_count(violation) > checks::kLongestArming;
  const Cause cause{"does not re-arm a counter", "", {"an overflow that throttling left unserved"}};
  std::optional<std::size_t> ended;
  bool has_worked_on = false;
  for (std::size_t index = 0; index <= inquiry_.at; ++index) {
    const Item& item = inquiry_.item(index);
    if (item.event != event_) {
      continue;
    }
    const bool is_reload =
        item.is(model::Observation::Kind::pebs_reload) && item.as<record::Happened>()->value != 0;
    // A move to another counter, or a loss, is a matter of its own.
    if (is_a<record::Armed>(item) || is_reload || is_a<record::Assigned>(item) ||
        is_a<record::LossReported>(item)) {
      ended.reset();
    } else if (ended && (is_a<record::Worked>(item) || is_a<record::PeriodEnded>(item))) {
      has_worked_on = has_worked_on || is_unthrottled_within(*ended, index);
    } else if (is_a<record::PeriodEnded>(item)) {
      ended = index;
    }
  }
  const bool shows_now =
      shows_no_arming(inquiry_) && ended && is_unthrottled_within(*ended, inquiry_.at);
  return shows_now || (shows_later && has_worked_on) ? std::optional(cause) : std::nullopt;
}

// The time that it counts twice may show only once it has made up for the time that it stood still.
std::optional<Cause> Throttled::stale_clock_start() const {
  const Violation& violation = inquiry_.violation;
  if (inquiry_.setup.scenario.events[event_].attributes.attr.config == PERF_COUNT_SW_TASK_CLOCK &&
      violation.check == Check::exact && violation.count > violation.truth &&
      is_unthrottled_within(0, inquiry_.at)) {
    return Cause{
        "counts time that has not passed", "", {"a task-clock's restart after throttling"}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_throttling(const Inquiry& inquiry) {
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
  if (!inquiry.victim) {
    return std::nullopt;
  }
  const Throttled victim(inquiry, *inquiry.victim);
  return inquiry.setup.facts[*inquiry.victim].source == record::EventFacts::Source::clock
             ? victim.stale_clock_start()
             : victim.unserved_overflow();
}

}  // namespace pmusim::causes
