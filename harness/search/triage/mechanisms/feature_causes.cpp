// Topdown metrics and auto counter reload put values into a counter that its event's baseline knows
// nothing of. Each way in which they do is one cause, wherever the wrong count then shows.
#include "harness/search/triage/mechanisms/feature_causes.h"

#include <algorithm>
#include <utility>

#include "harness/search/triage/mechanisms/mechanisms.h"
#include "harness/search/triage/mechanisms/pebs_drains.h"

namespace pmusim::causes {
namespace {

constexpr std::string_view kLongReload = "an automatic reload of a period beyond 32 bits";

bool is_in_reload_group(const FailedRun& inquiry, record::Event event) {
  const std::vector<Event>& events = inquiry.setup.scenario.events;
  for (std::size_t other = 0; other < events.size(); ++other) {
    if (inquiry.setup.facts[other].asks_for_reload &&
        events[other].leader.value_or(other) == events[event].leader.value_or(event)) {
      return true;
    }
  }
  return false;
}

// A mask numbers the members of its group, but the driver numbers only those that are on.
bool has_mask_shifted(const FailedRun& inquiry) {
  const auto is_gap = [&](const Item& item) {
    const bool starts_off =
        is_a<record::Opened>(item) &&
        inquiry.setup.scenario.events[*item.event].start == Event::Start::disabled;
    return (starts_off || is_a<record::Settled>(item)) && is_in_reload_group(inquiry, *item.event);
  };
  return inquiry.violation.check == Check::no_crash &&
         inquiry.violation.message.ends_with("_CFG_B") &&
         std::ranges::any_of(inquiry.between(0, inquiry.at), is_gap);
}

std::string_view flaw_of_reload(const FailedRun& inquiry) {
  const perf_event_attr& attr = inquiry.setup.scenario.events[*inquiry.victim].attributes.attr;
  if (!is_in_reload_group(inquiry, *inquiry.victim)) {
    return {};
  }
  const bool has_snapshots = inquiry.setup.facts[*inquiry.victim].in_snapshot_group;
  std::uint64_t period = attr.sample_period;
  std::uint64_t baseline = 0;
  bool is_recorded = false;  // then the next reload is that of PEBS
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (const auto* store = item.as<record::BaselineStored>()) {
      baseline = store->value & model::kCounterMask;
    } else if (const auto* reading = item.as<record::Reading>()) {
      // A snapshot becomes the baseline, though only when its record is drained.
      baseline = reading->in_record_of && has_snapshots ? reading->value : baseline;
    } else if (const auto* change = item.as<record::PeriodChanged>()) {
      period = change->period.value_or(period);
    } else if (item.is(model::Observation::Kind::pebs_record)) {
      is_recorded = true;
    } else if (item.is(model::Observation::Kind::pebs_reload)) {
      const std::uint64_t value = item.as<record::Happened>()->value;
      if (std::exchange(is_recorded, false)) {
        baseline = has_snapshots ? value : baseline;
        if (value != 0 && !is_auto_reloaded(inquiry)) {
          return "a PEBS reload to the period that was meant for automatic reloads";
        }
      } else if (value != baseline) {
        return period == 0 || period > UINT32_MAX
                   ? kLongReload
                   : "an automatic reload to another value than the baseline";
      }
    }
  }
  return {};
}

}  // namespace

std::optional<Cause> cause_in_feature(const FailedRun& inquiry) {
  if (has_mask_shifted(inquiry)) {
    return Cause{"names a counter that can cause no reload", "", {"a member that is off"}};
  }
  const Violation& violation = inquiry.violation;
  const bool is_about_number = inquiry.is_about_count || violation.check == Check::user_read ||
                               violation.message.find(" gives its period ") != std::string::npos ||
                               (violation.check == Check::no_lost && violation.sides.empty());
  // Of a multiple of 2^32 nothing is left to reload, so the counter runs on from 0.
  const bool is_unarmed =
      inquiry.victim && shows_no_arming(inquiry) && flaw_of_reload(inquiry) == kLongReload;
  if (!inquiry.victim || !(is_about_number || is_unarmed)) {
    return std::nullopt;
  }
  for (const std::string_view flaw : {flaw_of_slots(inquiry), flaw_of_reload(inquiry)}) {
    if (!flaw.empty()) {
      return Cause{"loses track of a counter", "", {std::string(flaw)}};
    }
  }
  return cause_in_page(inquiry);
}

}  // namespace pmusim::causes
