#pragma once

#include <cstdint>
#include <optional>

#include "harness/machine/steps/settings.h"

// The `expect` step. It looks without calling the driver, except at sysfs and sysctl.
namespace pmusim {

void check_expectation(Cpus& cpus, Settings& settings, unsigned cpu,
                       const step::Expect::Entry& entry);

// Emits a record if the value is absent or is not the one expected.
void compare_with_expectation(const MachineView& machine, unsigned cpu,
                              const step::Expect::Entry& entry, std::optional<std::uint64_t> value);

}  // namespace pmusim
