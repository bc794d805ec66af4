// Topdown metrics and auto counter reload put values into a counter that its event's baseline knows
// nothing of. Each way in which they do is one cause, wherever the wrong count then shows.
#include "harness/causes/mechanisms.h"

#include <algorithm>
#include <utility>

#include "harness/machine/topdown_metric.h"

namespace pmusim::causes {
namespace {

bool names_metric(const EventTerm& term) {
  return term.name.text.starts_with("topdown-");
}

bool opens_metric_beside_victim(const Inquiry& inquiry, const Item& item) {
  return is_a<record::Opened>(item) && inquiry.is_in_victims_group(*item.event) &&
         std::ranges::any_of(inquiry.setup.scenario.events[*item.event].terms, names_metric);
}

bool starts_slots(const Inquiry& inquiry, const Item& item) {
  const auto* assigned = item.as<record::Assigned>();
  return assigned != nullptr && inquiry.is_in_victims_group(assigned->event) &&
         assigned->counter.unit == model::Unit::core &&
         assigned->counter.index == TopdownMetric::kSlotsCounter;
}

// A handler starts no event, so what it wrote was for the counter's previous owner.
bool is_written_for_it(const Item& start, const Item& next) {
  const auto* armed = next.as<record::Armed>();
  return armed != nullptr && next.event == start.event && !armed->in_nmi;
}

std::string_view flaw_of_slots(const Inquiry& inquiry) {
  bool has_metric = false;
  bool has_started = false;
  for (std::size_t index = 0; index < inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    if (opens_metric_beside_victim(inquiry, item)) {
      if (has_started && !has_metric) {
        return "a first metric that joined slots which had counted";
      }
      has_metric = true;
    } else if (starts_slots(inquiry, item)) {
      if (has_metric && !is_written_for_it(item, inquiry.item(index + 1))) {
        return "slots that started from what the counter held";
      }
      has_started = true;
    }
  }
  const auto as_topdown = inquiry.last_before(inquiry.at, [&](const Item& each) {
    return is_counter_read(each) &&
           inquiry.function_at(each.as<record::Reading>()->site) == "intel_update_topdown_event";
  });
  // Slots that sample can have no metrics.
  const bool is_plain = inquiry.setup.facts[*inquiry.victim].is_sampling;
  return is_plain && as_topdown ? "plain slots that were updated as topdown" : "";
}

std::string_view flaw_of_reload(const Inquiry& inquiry) {
  const perf_event_attr& attr = inquiry.setup.scenario.events[*inquiry.victim].attributes.attr;
  std::uint64_t baseline = 0;
  bool is_recorded = false;  // then the next reload is that of PEBS
  for (const Item& item : inquiry.between(0, inquiry.at)) {
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (const auto* store = item.as<record::BaselineStored>()) {
      baseline = store->value & model::kCounterMask;
    } else if (item.is(model::Observation::Kind::pebs_record)) {
      is_recorded = true;
    } else if (item.is(model::Observation::Kind::pebs_reload) &&
               !std::exchange(is_recorded, false) &&
               item.as<record::Happened>()->value != baseline) {
      return attr.sample_period == 0 || attr.sample_period > UINT32_MAX
                 ? "an automatic reload of a period beyond 32 bits"
                 : "an automatic reload to another value than the baseline";
    }
  }
  return {};
}

}  // namespace

std::optional<Cause> cause_in_feature(const Inquiry& inquiry) {
  const Violation& violation = inquiry.violation;
  const bool is_about_number = inquiry.is_about_count || violation.check == Check::user_read ||
                               (violation.check == Check::no_lost && violation.sides.empty());
  if (!inquiry.victim || !is_about_number) {
    return std::nullopt;
  }
  for (const std::string_view flaw : {flaw_of_slots(inquiry), flaw_of_reload(inquiry)}) {
    if (!flaw.empty()) {
      return Cause{"loses track of a counter", "", {std::string(flaw)}};
    }
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
