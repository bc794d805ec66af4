#include "harness/run/ring_filter.h"

#include <set>

namespace pmusim {
namespace {

std::vector<EventIndex> events_moved_by(const Step& step) {
  std::vector<EventIndex> events;
  if (const auto* count = std::get_if<step::Count>(&step.action)) {
    for (const step::Count::Entry& entry : count->entries) {
      events.push_back(entry.event);
    }
  } else if (const auto* run = std::get_if<step::Run>(&step.action)) {
    for (const step::Run::Rate& rate : run->rates) {
      events.push_back(rate.event);
    }
  } else if (step.is_any_of<step::Overflow, step::Assist, step::FillPebs>()) {
    events.push_back(*subject_of(step));
  }
  return events;
}

}  // namespace

std::vector<std::string> user_events_moved_in_driver(const Setup& setup) {
  std::set<std::string> names;
  for (const Injection* injection : setup.injections) {
    for_each_step(injection->steps, [&](const Step& step) {
      for (const EventIndex index : events_moved_by(step)) {
        const Event& event = setup.scenario.events[index];
        if (event.attributes.attr.exclude_kernel != 0) {
          names.insert(event.name);
        }
      }
    });
  }
  return {names.begin(), names.end()};
}

}  // namespace pmusim
