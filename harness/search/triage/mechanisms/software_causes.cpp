// Clocks that fall, software events that sample too often, and samples of a group that is changing.
#include <algorithm>

#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

// A clock falls if it is given a time that was taken before something else brought it up to date.
std::string_view what_overtook_clock(const FailedRun& inquiry) {
  const Item& shown = inquiry.item(inquiry.at);
  const auto* store = shown.as<record::CountStored>();
  const auto earlier = inquiry.last_before(inquiry.at, is_a<record::CountStored>);
  if (store == nullptr || static_cast<std::int64_t>(store->after - store->before) >= 0 ||
      !earlier) {
    return {};
  }
  const auto last_change = inquiry.last_before(inquiry.at, is_a<record::PeriodChanged>);
  if (last_change && !inquiry.item(*last_change).as<record::PeriodChanged>()->period) {
    return "a stop for a new period";
  }
  if (inquiry.call_of(shown).entry == record::Entry::nmi &&
      inquiry.call_of(shown).interrupted != 0) {
    return "a sample in the middle of an update of its context's time";
  }
  // Calls are numbered as they begin.
  const std::size_t other_call = inquiry.item(*earlier).call;
  if (other_call > shown.call) {
    return "a sample that interrupted its update";
  }
  return other_call == shown.call &&
                 std::ranges::any_of(inquiry.between(*earlier, inquiry.at), is_a<record::Sampled>)
             ? "a sample from a drain in the call that stops it"
             : "";
}

// The period ioctl also restarts a task-clock from an old time, which a sample may have gone past.
bool is_ahead_after_period_change(const FailedRun& inquiry) {
  const Violation& violation = inquiry.violation;
  if (violation.check != Check::exact || violation.count <= violation.truth ||
      inquiry.setup.scenario.events[*inquiry.victim].attributes.attr.config !=
          PERF_COUNT_SW_TASK_CLOCK) {
    return false;
  }
  bool is_changing = false;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (const auto* change = item.as<record::PeriodChanged>()) {
      is_changing = !change->period;
    } else if (is_changing && is_a<record::CountStored>(item) &&
               inquiry.call_of(item).entry == record::Entry::nmi &&
               inquiry.call_of(item).interrupted != 0) {
      return true;
    }
  }
  return false;
}

bool is_member_leaving(const FailedRun& inquiry) {
  const Step* step = inquiry.step_behind(inquiry.call_of(inquiry.item(inquiry.at)).interrupted);
  std::set<record::Event> closing;
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (is_a<record::Closing>(item) && inquiry.is_in_victims_group(*item.event)) {
      closing.insert(*item.event);
    } else if (is_a<record::Settled>(item)) {
      closing.erase(*item.event);
    }
  }
  return !closing.empty() || (step != nullptr && step->is_any_of<step::Hotplug>());
}

// Whether an interrupt, which can reschedule events, came while a page fault was being counted.
bool was_fault_interrupted(const FailedRun& inquiry) {
  const auto interrupts_fault = [&](const Item& item) {
    const Call& call = inquiry.call_of(item);
    if (!is_a<record::Entered>(item) || call.entry == record::Entry::nmi ||
        !record::is_interrupt(call.entry) || call.interrupted == 0) {
      return false;
    }
    const Step* step = inquiry.step_behind(call.interrupted);
    return step != nullptr && step->is_any_of<step::Count>();
  };
  const auto is_software = [](const record::EventFacts& facts) {
    return facts.source == record::EventFacts::Source::software;
  };
  return std::ranges::count_if(inquiry.setup.facts, is_software) > 1 &&
         std::ranges::any_of(inquiry.between(0, inquiry.at), interrupts_fault);
}

}  // namespace

std::optional<Cause> cause_in_software(const FailedRun& inquiry) {
  if (!inquiry.victim) {
    return std::nullopt;
  }
  const record::EventFacts::Source source = inquiry.setup.facts[*inquiry.victim].source;
  if (source == record::EventFacts::Source::clock) {
    if (const std::string_view what = what_overtook_clock(inquiry); !what.empty()) {
      return Cause{"takes a clock back", "", {std::string(what)}};
    }
    if (is_ahead_after_period_change(inquiry)) {
      return Cause{
          "counts time that has not passed", "", {"a sample inside a restart for a new period"}};
    }
  }
  if (source == record::EventFacts::Source::software &&
      inquiry.violation.check == Check::no_phantom &&
      inquiry.last_before(inquiry.at, is_a<record::PeriodChanged>)) {
    return Cause{"gives a sample without a cause", "", {"a software event's new period"}};
  }
  if (source == record::EventFacts::Source::software && was_fault_interrupted(inquiry)) {
    return Cause{"miscounts", "", {"an interrupt inside the walk over software events"}};
  }
  if (inquiry.violation.check == Check::sample_fields && inquiry.is_about_count &&
      inquiry.call_of(inquiry.item(inquiry.at)).interrupted != 0 && is_member_leaving(inquiry)) {
    return Cause{"puts a wrong count in a sample", "", {"a member that is leaving the group"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
