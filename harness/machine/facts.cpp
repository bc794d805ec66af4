#include "harness/machine/facts.h"

#include <algorithm>

#include "harness/machine/rdt_events.h"

namespace pmusim {
namespace {

bool has_counter_snapshots(const model::Profile& profile) {
  constexpr unsigned kFirstFormatWithSnapshots = 6;
  return (profile.core_types.front().perf_capabilities >> 8 & 0xf) >= kFirstFormatWithSnapshots;
}

record::EventFacts::Source source_of(const Event& event) {
  const perf_event_attr& attr = event.attributes.attr;
  const bool is_software =
      event.pmu.text.empty() && !event.named_only && attr.type == PERF_TYPE_SOFTWARE;
  if (!is_software) {
    return record::EventFacts::Source::counter;
  }
  return attr.config == PERF_COUNT_SW_CPU_CLOCK || attr.config == PERF_COUNT_SW_TASK_CLOCK
             ? record::EventFacts::Source::clock
             : record::EventFacts::Source::software;
}

bool asks_for_reload(const Event& event) {
  return event.attributes.attr.config2 != 0 ||
         std::ranges::any_of(event.terms, [](const EventTerm& term) {
           return (term.name.text == "acr_mask" || term.name.text == "config2") && term.value != 0U;
         });
}

}  // namespace

std::vector<record::EventFacts> facts_of(const std::vector<Event>& events,
                                         const model::Profile& profile) {
  std::vector<record::EventFacts> facts;
  for (const Event& event : events) {
    const perf_event_attr& attr = event.attributes.attr;
    if (attr.write_backward != 0) {
      throw InputError(event.spelling.place, "backward ring buffers are not modelled");
    }
    facts.push_back(
        {.name = event.name,
         .source = source_of(event),
         .is_sampling = event.is_sampling(),
         .period = attr.freq != 0 ? 0 : attr.sample_period,
         .precise_level = event.most_precise ? 3U : static_cast<unsigned>(attr.precise_ip),
         .samples_period = (attr.sample_type & PERF_SAMPLE_PERIOD) != 0,
         .asks_for_reload = asks_for_reload(event),
         .is_rdt = rdt_event_of(event).has_value(),
         .is_level = rdt_event_of(event) == model::rdt::Event::occupancy});
    if (has_counter_snapshots(profile) && facts.back().precise_level > 0 && event.is_sampling() &&
        (attr.sample_type & PERF_SAMPLE_READ) != 0) {
      // Linux uses no snapshots in a group that a software event leads.
      record::EventFacts& leader = facts[event.leader.value_or(facts.size() - 1)];
      leader.in_snapshot_group = leader.source == record::EventFacts::Source::counter;
    }
  }
  for (std::size_t index = 0; index < events.size(); ++index) {
    facts[index].in_snapshot_group = facts[events[index].leader.value_or(index)].in_snapshot_group;
  }
  return facts;
}

}  // namespace pmusim
