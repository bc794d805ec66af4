// With a metric in its group, the slots counter has no baseline: an update adds all that it holds,
// less what the event has saved. Each way in which those two come apart is one cause.
#include <algorithm>
#include <set>
#include <utility>

#include "harness/machine/events/counter_owners.h"
#include "harness/search/triage/mechanisms/feature_causes.h"

namespace pmusim::causes {
namespace {

bool is_metric(const Event& event) {
  return std::ranges::any_of(
      event.terms, [](const EventTerm& term) { return term.name.text.starts_with("topdown-"); });
}

bool is_slots_counter(model::CounterId counter) {
  return counter.unit == model::Unit::core && counter.index == kSlotsCounter;
}

bool starts_slots(const Item& item) {
  const auto* assigned = item.as<record::Assigned>();
  return assigned != nullptr && is_slots_counter(assigned->counter);
}

// A handler starts no event, so what it wrote was for the counter's previous owner.
bool is_written_for_it(const Item& start, const Item& next) {
  const auto* armed = next.as<record::Armed>();
  return armed != nullptr && next.event == start.event && !armed->in_nmi;
}

// Follows the victim's group from when its leader was last opened, up to the first harm.
class SlotsHistory {
 public:
  SlotsHistory(const FailedRun& inquiry, record::Event slots) : inquiry_(inquiry), slots_(slots) {}

  std::string_view take(std::size_t index) {
    const Item& item = inquiry_.item(index);
    if (item.step != nullptr) {
      const auto* ioctl = std::get_if<step::Ioctl>(&item.step->action);
      if (ioctl != nullptr && inquiry_.is_in_victims_group(ioctl->event)) {
        note_switch(*ioctl);
      }
    } else if (is_a<record::Opened>(item) && is_groups_metric(*item.event)) {
      return take_metric(*item.event);
    } else if (item.event == slots_) {
      return take_from_slots(item, index);
    }
    return {};
  }

 private:
  bool is_groups_metric(record::Event event) const {
    return inquiry_.is_in_victims_group(event) && is_metric(inquiry_.setup.scenario.events[event]);
  }

  std::string_view take_metric(record::Event metric) {
    if (inquiry_.setup.scenario.events[metric].start == Event::Start::disabled) {
      off_.insert(metric);
    }
    has_latecomer_ = has_latecomer_ || has_started_;
    return !std::exchange(has_metric_, true) && has_started_
               ? "a first metric that joined slots which had counted"
               : "";
  }

  void note_switch(const step::Ioctl& ioctl) {
    const bool is_refresh = ioctl.request == PERF_EVENT_IOC_REFRESH;
    const bool is_for_group = !is_refresh && (ioctl.argument & PERF_IOC_FLAG_GROUP) != 0;
    for (std::size_t event = 0; event < inquiry_.setup.facts.size(); ++event) {
      if (!is_groups_metric(event) || (event != ioctl.event && !is_for_group)) {
        continue;
      }
      if (ioctl.request == PERF_EVENT_IOC_DISABLE) {
        off_.insert(event);
      } else if (ioctl.request == PERF_EVENT_IOC_ENABLE || is_refresh) {
        has_latecomer_ = off_.erase(event) != 0 || has_latecomer_;
      }
    }
  }

  bool is_handlers_topdown_read(const Item& item) const {
    return is_counter_read(item) && inquiry_.call_of(item).entry == record::Entry::nmi &&
           inquiry_.function_at(item.as<record::Reading>()->site) == "intel_update_topdown_event";
  }

  // Throttling turns all members off without an update, so a read then saves for one of them alone.
  bool has_stale_copy(const record::Reading& reading, std::size_t index) {
    const bool is_throttled = inquiry_.timeline.state_history().at(slots_, index).is_marked;
    has_counted_ = has_counted_ || reading.value != 0;
    was_read_throttled_ = was_read_throttled_ || (is_throttled && reading.value != 0);
    return (has_latecomer_ && has_counted_) || (was_read_throttled_ && !is_throttled);
  }

  std::string_view take_from_slots(const Item& item, std::size_t index) {
    if (starts_slots(item)) {
      has_started_ = true;
      return has_metric_ && !is_written_for_it(item, inquiry_.item(index + 1))
                 ? "slots that started from what the counter held"
                 : "";
    }
    if (!has_metric_) {
      return is_handlers_topdown_read(item) ? "plain slots that were updated as topdown" : "";
    }
    if (item.is(model::Observation::Kind::overflow)) {
      return "slots that wrapped";
    }
    if (is_counter_read(item)) {
      reading_call_ = item.call;
      return has_stale_copy(*item.as<record::Reading>(), index)
                 ? "a metric that was off while the slots were saved"
                 : "";
    }
    const auto* store = item.as<record::CountStored>();
    const bool is_from_snapshot = store != nullptr && !store->is_reset && has_snapshot_ &&
                                  std::exchange(reading_call_, 0) != item.call;
    has_snapshot_ = has_snapshot_ || is_a<record::Reading>(item);
    return is_from_snapshot ? "a snapshot of slots that stay in the counter" : "";
  }

  const FailedRun& inquiry_;
  record::Event slots_;
  std::set<record::Event> off_;  // metrics
  bool has_metric_ = false;
  bool has_latecomer_ = false;  // a metric that came on after its leader
  bool has_started_ = false;
  bool has_counted_ = false;
  bool was_read_throttled_ = false;
  bool has_snapshot_ = false;
  std::size_t reading_call_ = 0;  // that has read the counter, and stored no count since
};

}  // namespace

std::string_view flaw_of_slots(const FailedRun& inquiry) {
  const Event& victim = inquiry.setup.scenario.events[*inquiry.victim];
  const record::Event slots =
      is_metric(victim) ? victim.leader.value_or(*inquiry.victim) : *inquiry.victim;
  std::size_t first = inquiry.at;
  while (first > 0 &&
         !(is_a<record::Opened>(inquiry.item(first)) && inquiry.item(first).event == slots)) {
    --first;
  }
  const auto is_start = [&](const Item& item) { return item.event == slots && starts_slots(item); };
  if (std::ranges::none_of(inquiry.between(first, inquiry.at), is_start)) {
    return {};
  }
  SlotsHistory history(inquiry, slots);
  for (std::size_t index = first; index < inquiry.at; ++index) {
    if (const std::string_view flaw = history.take(index); !flaw.empty()) {
      return flaw;
    }
  }
  // The store that fails may be the harm itself.
  return is_a<record::CountStored>(inquiry.item(inquiry.at)) ? history.take(inquiry.at) : "";
}

}  // namespace pmusim::causes
