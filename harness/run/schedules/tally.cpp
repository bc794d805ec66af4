#include "harness/run/schedules/tally.h"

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

void Tally::add(const Schedule& schedule, const Referee& referee, const Simulation& machine) {
  failing += referee.violations().empty() ? 0 : 1;
  for (const Violation& violation : referee.violations()) {
    add_sighting(sightings, violation.check, violation.event, schedule);
  }
  const bool is_inconclusive = machine.why_inconclusive().has_value();
  const bool is_unreached = is_inconclusive && !machine.ended_early();
  if (!first || (unreached == schedules && !is_unreached)) {
    first = schedule;
  }
  if (!first_inconclusive && is_inconclusive && !is_unreached) {
    first_inconclusive = schedule;
  }
  ++schedules;
  unreached += is_unreached ? 1 : 0;
  effects.add(machine.effects());
  for (const Remark& remark : referee.remarks()) {
    add_remark(remarks, remark.text, remark.times);
  }
}

void Tally::add_idle(const Schedule& schedule, std::span<const Remark> own_remarks,
                     std::span<const Effect> own_effects) {
  if (unreached == schedules) {
    first = schedule;
  }
  ++schedules;
  ++idle;
  effects.add(own_effects);
  for (const Remark& remark : own_remarks) {
    add_remark(remarks, remark.text, remark.times);
  }
}

void Tally::add(const Tally& later) {
  if (!first || (unreached == schedules && later.unreached < later.schedules)) {
    first = later.first;
  }
  schedules += later.schedules;
  idle += later.idle;
  unreached += later.unreached;
  failing += later.failing;
  effects.add(later.effects);
  for (const Sighting& sighting : later.sightings) {
    add_sighting(sightings, sighting.check, sighting.event, sighting.schedule);
  }
  first_inconclusive = first_inconclusive ? first_inconclusive : later.first_inconclusive;
  for (const Remark& remark : later.remarks) {
    add_remark(remarks, remark.text, remark.times);
  }
}

}  // namespace pmusim
