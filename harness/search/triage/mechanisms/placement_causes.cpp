// What goes wrong when an event joins or leaves a group, or its CPU goes offline.
#include <algorithm>
#include <map>

#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

using Origin = record::EventFacts::Source;

template <typename Action>
const Action* action_begun(const Item& item) {
  return item.step != nullptr ? std::get_if<Action>(&item.step->action) : nullptr;
}

bool begins_enabling(const Item& item, EventIndex event) {
  const auto* ioctl = action_begun<step::Ioctl>(item);
  const auto* call = action_begun<step::Call>(item);
  return (call != nullptr && call->kind == step::Call::Kind::open && call->event == event) ||
         (ioctl != nullptr &&
          (ioctl->request == PERF_EVENT_IOC_ENABLE || ioctl->request == PERF_EVENT_IOC_REFRESH) &&
          (ioctl->event == event || (ioctl->argument & PERF_IOC_FLAG_GROUP) != 0));
}

// An event's present life, or its last.
struct Life {
  const FailedRun& inquiry;
  EventIndex event;
  std::size_t opened = 0;  // 0 if it never was

  Life(const FailedRun& of_run, EventIndex index) : inquiry(of_run), event(index) {
    for (std::size_t at = 0; at <= inquiry.at; ++at) {
      opened =
          inquiry.item(at).event == event && is_a<record::Opened>(inquiry.item(at)) ? at : opened;
    }
  }

  const Event& written() const { return inquiry.setup.scenario.events[event]; }
  bool is_hardware() const { return inquiry.setup.facts[event].source == Origin::counter; }
  bool is_uncore() const { return written().pmu.text.starts_with("amd_"); }
  bool has_met(const FailedRun::Test& test) const {
    return opened != 0 && std::ranges::any_of(inquiry.between(opened, inquiry.at), test);
  }
  // The clocks are PMUs of their own, and all other software events share one.
  std::optional<std::uint64_t> clock() const {
    return inquiry.setup.facts[event].source == Origin::clock
               ? std::optional<std::uint64_t>(written().attributes.attr.config)
               : std::nullopt;
  }
};

// Whether the member was opened into a leader whose CPU had been offline.
bool has_unplugged_leader(const FailedRun& inquiry, EventIndex member) {
  const Event& written = inquiry.setup.scenario.events[member];
  if (!written.leader || written.task || written.pmu.text.starts_with("amd_")) {
    return false;
  }
  bool is_unplugged = false;
  bool has_joined = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (const auto* hotplug = action_begun<step::Hotplug>(item)) {
      is_unplugged |= !hotplug->online && hotplug->cpu == written.cpu.value_or(0);
    } else if (is_a<record::Opened>(item)) {
      is_unplugged = is_unplugged && item.event != written.leader;
      has_joined = item.event == member ? is_unplugged : has_joined;
    }
  }
  return has_joined;
}

bool is_group_unplugged(const FailedRun& inquiry) {
  for (std::size_t event = 0; event < inquiry.setup.facts.size(); ++event) {
    if (inquiry.is_in_victims_group(event) && has_unplugged_leader(inquiry, event)) {
      return true;
    }
  }
  return false;
}

// Whether a step after the set-up opened the first hardware member of a group of software events.
bool was_group_moved(const Life& leader) {
  const FailedRun& inquiry = leader.inquiry;
  bool is_set_up = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    is_set_up = is_set_up || item.step != nullptr;
    if (is_set_up && is_a<record::Opened>(item) && inquiry.is_in_victims_group(*item.event) &&
        inquiry.setup.facts[*item.event].source == Origin::counter &&
        &item > &inquiry.item(leader.opened)) {
      return !leader.is_hardware();
    }
  }
  return false;
}

// Whether a step enabled a software member that is not of its group's PMU.
bool was_enabled_in_other_pmu(const Life& member, const Life& leader) {
  const Items all = member.inquiry.between(0, member.inquiry.at);
  return !member.is_hardware() && !leader.is_hardware() && member.clock() != leader.clock() &&
         std::ranges::any_of(all,
                             [&](const Item& item) { return begins_enabling(item, member.event); });
}

// Whether the victim had less than its due: it stood still, at least for a while.
bool shows_standstill(const FailedRun& inquiry) {
  // A software event that is stopped in the middle of an occurrence counts it without a sample.
  if (inquiry.violation.check == Check::no_lost && inquiry.victim &&
      inquiry.setup.facts[*inquiry.victim].source != Origin::counter) {
    return true;
  }
  const Item& shown = inquiry.item(inquiry.at);
  if (const auto* time = shown.as<record::TimeRead>()) {
    return time->nanoseconds < time->truth.low;
  }
  if (const auto* settled = shown.as<record::Settled>()) {
    return settled->count < settled->truth.low;
  }
  if (const auto* read = shown.as<record::ValueRead>()) {
    return read->value && *read->value < read->truth.low;
  }
  const auto* worked = shown.as<record::Worked>();
  return (worked != nullptr && worked->counted == 0) ||
         inquiry.violation.check == Check::group_coherent ||
         (inquiry.violation.check == Check::sample_fields && inquiry.is_about_count);
}

bool shows_unwanted_running(const FailedRun& inquiry) {
  const Item& shown = inquiry.item(inquiry.at);
  const auto* time = shown.as<record::TimeRead>();
  return is_a<record::Stray>(shown) || (time != nullptr && time->nanoseconds > time->truth.high);
}

bool begins_going_offline(const Item& item) {
  const auto* hotplug = action_begun<step::Hotplug>(item);
  return hotplug != nullptr && !hotplug->online;
}

// Whether a timer dealt with an event that has its counter on another CPU, which has been offline.
bool has_timer_strayed(const FailedRun& inquiry) {
  std::set<unsigned> unplugged;
  std::map<record::Event, unsigned> homes;
  for (const Item& item : inquiry.timeline.items()) {
    const auto* assigned = item.as<record::Assigned>();
    const Call& call = inquiry.call_of(item);
    if (begins_going_offline(item)) {
      unplugged.insert(action_begun<step::Hotplug>(item)->cpu);
    } else if (assigned != nullptr && assigned->counter.unit == model::Unit::core) {
      homes[assigned->event] = assigned->counter.instance;
    } else if (is_a<record::BaselineStored>(item) && call.entry == record::Entry::timer &&
               homes.contains(*item.event) && homes[*item.event] != call.cpu &&
               unplugged.contains(homes[*item.event])) {
      return true;
    }
  }
  return false;
}

std::optional<Cause> cause_of_migration(const Life& victim) {
  if (!victim.is_uncore() || !victim.has_met(begins_going_offline) ||
      !shows_unwanted_running(victim.inquiry)) {
    return std::nullopt;
  }
  const FailedRun& inquiry = victim.inquiry;
  const auto* time = inquiry.item(inquiry.at).as<record::TimeRead>();
  const bool has_counted = inquiry.last_before(inquiry.at, is_a<record::Assigned>).has_value();
  return time != nullptr && victim.written().leader && has_counted
             ? Cause{"keeps the wrong time", "", {"a member that moved off an offline CPU"}}
             : Cause{"leaves a counter running", "", {"a move off an offline CPU"}};
}

// Times have no updates on record, so only the calls that overlapped and the group's past can tell.
std::optional<Cause> cause_of_wrong_time(const Life& victim) {
  const FailedRun& inquiry = victim.inquiry;
  const auto* time = inquiry.item(inquiry.at).as<record::TimeRead>();
  if (time == nullptr) {
    return std::nullopt;
  }
  bool is_orphan = false;
  bool has_mapped = false;
  bool has_overlap = false;
  bool overtakes = false;
  for (const Item& item : inquiry.between(victim.opened, inquiry.at)) {
    const auto* call = action_begun<step::Call>(item);
    const Call& around = inquiry.call_of(item);
    is_orphan |= is_a<record::Closing>(item) && item.event == victim.written().leader;
    is_orphan |= victim.written().leader && !victim.written().task && begins_going_offline(item);
    has_mapped |= call != nullptr && call->event == victim.event &&
                  (call->kind == step::Call::Kind::mmap || call->kind == step::Call::Kind::open);
    has_overlap |= around.overtaken != 0 || around.interrupted != 0;
    overtakes = is_a<record::Entered>(item) && around.entry == record::Entry::system_call
                    ? around.overtaken != 0
                    : overtakes;
  }
  const char* circumstance =
      is_orphan && time->nanoseconds > time->truth.high  ? "a leader that left it"
      : overtakes && time->nanoseconds < time->truth.low ? "a read inside another CPU's call"
      : has_mapped && has_overlap                        ? "a mapping and calls that overlap"
                                                         : nullptr;
  return circumstance != nullptr ? std::optional(Cause{"keeps the wrong time", "", {circumstance}})
                                 : std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_placement(const FailedRun& inquiry) {
  const bool is_crash = inquiry.violation.check == Check::no_crash;
  if ((is_crash || inquiry.victim) && is_group_unplugged(inquiry)) {
    return Cause{"builds a group in no context", "", {"a leader whose CPU has been offline"}};
  }
  if (has_timer_strayed(inquiry)) {
    return Cause{"rotates another CPU's events", "", {"a timer that left an offline CPU"}};
  }
  if (!inquiry.victim) {
    return std::nullopt;
  }
  const Life victim(inquiry, *inquiry.victim);
  const Life leader(inquiry, victim.written().leader.value_or(victim.event));
  if ((shows_standstill(inquiry) || shows_unwanted_running(inquiry)) && was_group_moved(leader)) {
    return Cause{"loses a group's state", "", {"a hardware member that joins a software leader"}};
  }
  if (shows_standstill(inquiry) && was_enabled_in_other_pmu(victim, leader)) {
    return Cause{"does not start an event", "", {"a leader of another software PMU"}};
  }
  if (std::optional<Cause> cause = cause_of_migration(victim)) {
    return cause;
  }
  return cause_of_wrong_time(victim);
}

}  // namespace pmusim::causes
