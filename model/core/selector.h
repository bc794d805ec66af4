#pragma once

#include <cstdint>

#include "model/core/profile.h"
#include "model/core/types.h"
#include "model/core/work.h"

namespace pmusim::model {

// `config` has the layout of the unit's select register, as perf's raw config does. Shared units
// have no ring filter, so their selectors allow both rings.
Selector decode_selector(const Profile& profile, Unit unit, std::uint64_t config);

bool is_cycle_signal(const Profile& profile, Signal signal);

// How often the signal occurs in every cycle of any work: 1 for cycles, the core's width for slots,
// and otherwise 0.
unsigned occurrences_per_cycle(const Profile& profile, const CoreType& type, Signal signal);

// What a running counter adds over the first `cycles` of the work, modulo 2^64, if it follows a
// halt.
std::uint64_t increments(const Profile& profile, const Selector& selector, const Work& work,
                         Cycle cycles, unsigned core_type = 0);

}  // namespace pmusim::model
