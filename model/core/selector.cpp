#include "model/core/selector.h"

#include <algorithm>

#include "model/core/bits.h"
#include "model/core/common_bits.h"
#include "model/core/pace.h"

namespace pmusim::model {
namespace {

constexpr unsigned kIntelSelectEqual = 36;

// The bits of a select register that name the event, packed together.
std::uint32_t event_code(Vendor vendor, Unit unit, std::uint64_t config) {
  const std::uint64_t low = field(config, 15, 0);
  switch (unit) {
    case Unit::core:
      return low | (vendor == Vendor::intel ? field(config, 47, 40) : field(config, 35, 32)) << 16;
    case Unit::l3:
    case Unit::box:
      return low;
    case Unit::data_fabric:
      // The layouts before and from PerfMonV2 do not clash, so one rule serves both.
      return low | field(config, 37, 32) << 16 | field(config, 60, 59) << 22 |
             field(config, 27, 24) << 24;
    case Unit::memory_controller:
      return field(config, 9, 0);
    case Unit::rdt:
      return field(config, 7, 0);
  }
  return 0;
}

Signal core_signal(const Profile& profile, std::uint64_t config) {
  const std::uint32_t code = event_code(profile.vendor, Unit::core, config);
  for (const EventAlias& alias : profile.aliases) {
    if (event_code(profile.vendor, Unit::core, alias.encoding) == code) {
      return {Unit::core, event_code(profile.vendor, Unit::core, alias.same_as)};
    }
  }
  return {Unit::core, code};
}

}  // namespace

Selector decode_selector(const Profile& profile, Unit unit, std::uint64_t config) {
  if (unit != Unit::core) {
    return {
        .signal = {unit, event_code(profile.vendor, unit, config)}, .user = true, .kernel = true};
  }
  return {.signal = core_signal(profile, config),
          .user = has_bit(config, kSelectUser),
          .kernel = has_bit(config, kSelectKernel),
          .invert = has_bit(config, kSelectInvert),
          .edge = has_bit(config, kSelectEdge),
          .equal = profile.vendor == Vendor::intel && has_bit(config, kIntelSelectEqual),
          .count_mask = static_cast<std::uint8_t>(field(config, 31, 24))};
}

bool is_cycle_signal(const Profile& profile, Signal signal) {
  return signal.unit == Unit::core &&
         std::any_of(profile.cycle_events.begin(), profile.cycle_events.end(),
                     [&](std::uint64_t event) {
                       return event_code(profile.vendor, Unit::core, event) == signal.code;
                     });
}

unsigned occurrences_per_cycle(const Profile& profile, const CoreType& type, Signal signal) {
  if (is_cycle_signal(profile, signal)) {
    return 1;
  }
  const std::vector<std::uint64_t>& fixed = profile.fixed_events;
  const bool is_slots =
      fixed.size() > 3 &&
      signal == Signal{Unit::core, event_code(profile.vendor, Unit::core, fixed[3])};
  return is_slots ? type.slots_per_cycle : 0;
}

std::uint64_t increments(const Profile& profile, const Selector& selector, const Work& work,
                         Cycle cycles, unsigned core_type) {
  const CoreType& type = profile.core_types.at(core_type);
  const Pace pace(selector, occurrences_per_cycle(profile, type, selector.signal), work);
  return pace.over(work.phase, std::min(cycles, work.cycles));
}

}  // namespace pmusim::model
