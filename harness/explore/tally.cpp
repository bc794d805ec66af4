#include "harness/explore/tally.h"

#include <algorithm>

namespace pmusim {
namespace {

void add_sighting(std::vector<Tally::Sighting>& sightings, Check check,
                  std::optional<record::Event> event, const Schedule& schedule) {
  if (std::ranges::none_of(sightings, [&](const Tally::Sighting& known) {
        return known.check == check && known.event == event;
      })) {
    sightings.push_back({check, event, schedule});
  }
}

}  // namespace

void Tally::add(const Schedule& schedule, const Referee& referee, const Machine& machine) {
  ++schedules;
  failing += referee.violations().empty() ? 0 : 1;
  for (const Violation& violation : referee.violations()) {
    add_sighting(sightings, violation.check, violation.event, schedule);
  }
  if (!first) {
    first = schedule;
  }
  if (!first_inconclusive && machine.why_inconclusive()) {
    first_inconclusive = schedule;
  }
  for (const Remark& remark : referee.remarks()) {
    add_remark(remarks, remark.text, remark.times);
  }
}

void Tally::add(const Tally& later) {
  schedules += later.schedules;
  failing += later.failing;
  for (const Sighting& sighting : later.sightings) {
    add_sighting(sightings, sighting.check, sighting.event, sighting.schedule);
  }
  first = first ? first : later.first;
  first_inconclusive = first_inconclusive ? first_inconclusive : later.first_inconclusive;
  for (const Remark& remark : later.remarks) {
    add_remark(remarks, remark.text, remark.times);
  }
}

}  // namespace pmusim
