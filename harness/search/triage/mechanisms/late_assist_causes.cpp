// The driver takes it that no record is written once the counters stand still. With
// `assist-when-stopped: late` one can come in the middle of a drain, or after its event's stop.
#include <algorithm>

#include "harness/search/triage/mechanisms/mechanisms.h"
#include "harness/search/triage/mechanisms/pebs_drains.h"

namespace pmusim::causes {
namespace {

Cause assist_after_stop() {
  return {"stops an event before its assist", "", {"assist-when-stopped: late"}};
}

// Whether the event was stopped since its last trigger before that item, or in the item's call.
bool is_stopped_after_trigger(const FailedRun& inquiry, record::Event event, std::size_t until) {
  const Items items = inquiry.timeline.items();
  const std::size_t call = items[until].call;
  bool is_triggered = false;
  bool is_stopped = false;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Item& item = items[index];
    if (item.event != event || (index > until && (call == 0 || item.call != call))) {
      continue;
    }
    if (index <= until && item.is(model::Observation::Kind::pebs_trigger)) {
      is_triggered = true;
      is_stopped = false;
    }
    is_stopped |= is_triggered && is_a<record::Withdrawn>(item);
  }
  return is_stopped;
}

bool sets_delay(const Item& item) {
  const auto* set = item.step != nullptr ? std::get_if<step::Set>(&item.step->action) : nullptr;
  return set != nullptr && std::ranges::any_of(set->entries, [](const step::Set::Entry& entry) {
           return entry.setting.name.text == "assist-delay";
         });
}

bool still_awaits_assist(const FailedRun& inquiry) {
  using Kind = model::Observation::Kind;
  const auto last = inquiry.last_before(inquiry.at, [](const Item& item) {
    return item.is(Kind::pebs_trigger) || item.is(Kind::pebs_record) || item.is(Kind::pebs_skipped);
  });
  return last && inquiry.item(*last).is(Kind::pebs_trigger);
}

// The call goes on to sample or update a PEBS event, as a drain does.
bool may_be_inside_drain(const FailedRun& inquiry, const BufferedRecord& record) {
  const std::size_t call = inquiry.item(record.written).call;
  const auto is_draining = [&](const Item& item) {
    return item.call == call && (is_counter_read(item) || is_a<record::Sampled>(item)) &&
           inquiry.setup.facts[*item.event].precise_level > 0;
  };
  return call != 0 &&
         std::ranges::any_of(inquiry.timeline.items().subspan(record.written), is_draining);
}

std::optional<Cause> cause_of_unanswered(const FailedRun& inquiry, const PebsDrain& drain) {
  const Check check = inquiry.violation.check;
  const std::int64_t balance = balance_of(inquiry, drain, *inquiry.victim);
  const bool is_short = balance < 0 && (inquiry.is_about_count || check == Check::no_lost ||
                                        check == Check::no_stuck);
  const bool has_surplus = balance > 0 && (inquiry.is_about_count || check == Check::no_phantom);
  for (const BufferedRecord& record : drain.records) {
    const bool is_own = record.is_of(*inquiry.victim);
    if (record.written > inquiry.at || !(is_own ? is_short : has_surplus)) {
      continue;
    }
    if (is_stopped_after_trigger(inquiry, record.event, record.written)) {
      return assist_after_stop();
    }
    if (is_own && may_be_inside_drain(inquiry, record) && !record.was_stopped) {
      return Cause{"drops a PEBS record", "", {"an assist inside a drain"}};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> cause_in_late_assist(const FailedRun& inquiry) {
  const model::Choices& choices = inquiry.setup.choices;
  if (choices.assist_when_stopped != model::Choices::StoppedAssist::late ||
      (choices.assist_delay == 0 && std::ranges::none_of(inquiry.timeline.items(), sets_delay))) {
    return std::nullopt;
  }
  // The last event has been closed meanwhile, and its buffer freed.
  if (inquiry.violation.check == Check::no_crash &&
      inquiry.violation.message.starts_with("a PEBS assist")) {
    return assist_after_stop();
  }
  if (!inquiry.has_pebs_victim()) {
    return std::nullopt;
  }
  if (inquiry.violation.check == Check::no_lost && inquiry.violation.sides.empty() &&
      still_awaits_assist(inquiry) &&
      is_stopped_after_trigger(inquiry, *inquiry.victim, inquiry.at)) {
    return assist_after_stop();
  }
  for (const PebsDrain& drain : pebs_drains(inquiry)) {
    if (std::optional<Cause> cause = cause_of_unanswered(inquiry, drain)) {
      return cause;
    }
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
