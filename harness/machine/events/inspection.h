#pragma once

#include <cstdint>
#include <span>

#include "harness/machine/view.h"

// Looks through what the driver gives user space for words that should not be there, and for
// flaws of format.
namespace pmusim {

// `words` is a whole record of the event's ring, from its header on.
void inspect_record(const MachineView& machine, EventIndex event, unsigned cpu,
                    std::span<const std::uint64_t> words);
void inspect_read(const MachineView& machine, EventIndex event, unsigned cpu,
                  std::span<const std::uint64_t> words);

std::span<const std::uint64_t> branches_of_sample(const MachineView& machine, EventIndex event,
                                                  std::span<const std::uint64_t> words);

}  // namespace pmusim
